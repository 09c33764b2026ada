/* Stands in for libFuzzer: gives a target each file named or, if none is, each in its corpus. */
#include "fuzz.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/text.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

static int replay(char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        AUTO_BUFFER file = {0};
        Error error;
        fprintf(stderr, "%s\n", paths[i]);
        if (buffer_append_file(&file, paths[i], SIZE_MAX, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return EXIT_FAILURE;
        }
        /* With no room to spare, a sanitizer sees any read past the end. */
        AUTO_FREE uint8_t *exact = memory_copy(file.data, file.size, 1);
        LLVMFuzzerTestOneInput(exact, file.size);
    }
    printf("replayed %zu\n", count);
    return EXIT_SUCCESS;
}

int main(int count, char **arguments) {
    if (count > 1)
        return replay(arguments + 1, count - 1);
    AUTO_FREE char *pattern =
        text_format(SOURCE_ROOT "/tests/fuzz/corpus/%s/*", basename(arguments[0]));
    __attribute__((cleanup(globfree))) glob_t found = {0};
    if (!glob(pattern, 0, NULL, &found))
        return replay(found.gl_pathv, found.gl_pathc);
    fprintf(stderr, "nothing matches %s\n", pattern);
    return EXIT_FAILURE;
}
