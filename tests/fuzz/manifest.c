/* Whatever a manifest holds, each sample has a name and a place in UTF-8. */
#include "scratch.h"

#include "base/text.h"
#include "dataset/dataset.h"

#include <string.h>

static bool is_name(const char *text) {
    return text && *text && text_is_utf8(text, strlen(text));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Scratch file = scratch_create(data, size);
    AUTO(Dataset) *dataset = NULL;
    if (!dataset_read(file.path, &dataset, &(Error){0}))
        for (size_t i = 0; i < dataset->count; i++)
            if (!is_name(dataset->samples[i].name) || !is_name(dataset->samples[i].place))
                abort();
    close(file.descriptor);
    return 0;
}
