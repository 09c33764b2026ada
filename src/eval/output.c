#include "eval/output.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

double output_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

json_t *output_settings(const LearnSettings *settings, const char *const *names, json_t *object) {
    for (; *names; names++) {
        AUTO_FREE char *text = setting_format(settings_find(learn_settings, *names), settings);
        double number;
        json_object_set_new(object, *names,
                            text_to_number(text, &number) ? json_real(number) : json_string(text));
    }
    return object;
}

static Status fail(const char *path, Error *error) {
    return error_set(error, errno == ENOSPC ? STATUS_NO_SPACE : STATUS_INTERNAL,
                     "cannot write %s: %s", path, strerror(errno));
}

Status output_make_folder(const char *path, Error *error) {
    if (!*path)
        return error_set(error, STATUS_INVALID, "the folder to write to has an empty name");
    AUTO_FREE char *partial = text_format("%s/", path);
    for (char *slash = partial; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(partial, 0777) && errno != EEXIST)
            return fail(partial, error);
    }
    struct stat status;
    return stat(partial, &status) ? fail(path, error) : STATUS_OK;
}

Status output_write(const char *folder, const char *name, Writer *write, const void *content,
                    Error *error) {
    AUTO_FREE char *path = text_format("%s/%s", folder, name);
    FILE *file = fopen(path, "we");
    if (!file)
        return fail(path, error);
    write(file, content);
    bool failed = ferror(file);
    return fclose(file) || failed ? fail(path, error) : STATUS_OK;
}

void output_buffer(FILE *file, const void *content) {
    const Buffer *buffer = content;
    fwrite(buffer->data, 1, buffer->size, file);
}

void output_json(FILE *file, const void *content) {
    json_dumpf(content, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    fputc('\n', file);
}
