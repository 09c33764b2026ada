#include "dataset/layouts.h"
#include "dataset/table.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_folder(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

Status dataset_add(Dataset *dataset, const char *folder, const char *name, const char *place,
                   Error *error) {
    bool whole = *name == '/' || !strcmp(folder, ".");
    const char *slash = *folder && folder[strlen(folder) - 1] == '/' ? "" : "/";
    AUTO_FREE char *path = whole ? text_copy(name) : text_format("%s%s%s", folder, slash, name);
    if (!text_is_utf8(name, strlen(name)))
        return error_set(error, STATUS_INVALID, "the name of %s is not UTF-8; rename it", path);
    *APPEND(dataset->samples, dataset->count) = (Sample){
        .path = TAKE(path), .name = text_copy(name), .place = text_copy(place), .time = TIME_NONE};
    return STATUS_OK;
}

static Status read_folder(const char *folder, Dataset *dataset, Error *error) {
    AUTO_FREE char *list = text_format("%s/" COLD_LIST, folder);
    AUTO_BUFFER text = {0};
    if (access(list, F_OK))
        TRY(folder_read(folder, dataset, error));
    else if (table_load_text(list, &text, error))
        return error->status;
    else if (kth_parse_cold_list((char *)text.data, folder, dataset, error))
        return error_prefix(error, "%s", list);
    kth_read_names(dataset);
    return dataset->count ? STATUS_OK
                          : error_set(error, STATUS_INVALID, "%s holds no pictures", folder);
}

static char *name_of(const char *path) {
    AUTO_FREE char *real = is_folder(path) ? realpath(path, NULL) : NULL;
    char *name = text_copy(basename(real ? real : path)), *extension = strrchr(name, '.');
    if (!real && extension && extension != name)
        *extension = 0;
    text_make_printable(name);
    return name;
}

static Status read_any(const char *path, bool labelled, Dataset **out, Error *error) {
    AUTO(Dataset) *dataset = NEW(Dataset, 1);
    dataset->name = name_of(path);
    if (is_folder(path))
        TRY(read_folder(path, dataset, error));
    else if (folder_is_picture_name(path))
        TRY(dataset_add(dataset, ".", path, NULL, error));
    else
        TRY(manifest_read(path, labelled, dataset, error));
    for (size_t i = 0; labelled && i < dataset->count; i++)
        if (!dataset->samples[i].place)
            return error_set(
                error, STATUS_INVALID,
                "%s has no place; give a folder that holds a folder for each place, "
                "with every picture in one of them, or a manifest; toposctl also takes --place",
                dataset->samples[i].path);
    *out = TAKE(dataset);
    return STATUS_OK;
}

Status dataset_read(const char *path, Dataset **out, Error *error) {
    return read_any(path, true, out, error);
}

Status dataset_read_unlabelled(const char *path, Dataset **out, Error *error) {
    return read_any(path, false, out, error);
}

bool dataset_is_at(const char *path) {
    const char *dot = strrchr(path, '.');
    return is_folder(path) || folder_is_picture_name(path) ||
           (dot &&
            (!strcasecmp(dot, ".csv") || !strcasecmp(dot, ".tsv") || !strcasecmp(dot, ".txt")));
}

void sample_clear(Sample *sample) {
    free(sample->path);
    free(sample->name);
    free(sample->place);
}

void dataset_free(Dataset *dataset) {
    if (!dataset)
        return;
    for (size_t i = 0; i < dataset->count; i++)
        sample_clear(&dataset->samples[i]);
    free(dataset->samples);
    free(dataset->name);
    free(dataset);
}
