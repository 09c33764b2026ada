/* The IDOL2 and COLD databases. A picture's name is fields joined by '_', each led by a letter:
 * t for its time, x, y and a for its pose, and in IDOL2 r for its room. COLD lists the rooms in a
 * file instead, with a picture's name and a room on each line. */
#include "dataset/layouts.h"

#include "base/text.h"

#include <string.h>

static bool read_name(Sample *sample) {
    const char *slash = strrchr(sample->name, '/');
    AUTO_FREE char *stem = text_copy(slash ? slash + 1 : sample->name);
    char *extension = strrchr(stem, '.');
    if (extension)
        *extension = 0;

    static const char letters[] = "txya";
    double values[4] = {0};
    unsigned found = 0;
    const char *room = NULL;
    for (char *rest = stem, *field; (field = strsep(&rest, "_"));) {
        const char *letter = *field ? strchr(letters, *field) : NULL;
        if (*field == 'r' && field[1])
            room = field + 1;
        else if (letter && text_to_number(field + 1, &values[letter - letters]))
            found |= 1U << (letter - letters);
    }
    if (found != 0xF || time_from_seconds(values[0], &sample->time, &(Error){0}))
        return false;
    sample->pose = (Pose){true, values[1], values[2], values[3]};
    if (room) {
        free(sample->place);
        sample->place = text_copy(room);
    }
    return true;
}

static int compare_times(const void *first, const void *second) {
    const Sample *a = first, *b = second;
    return a->time != b->time ? (a->time < b->time ? -1 : 1) : strcmp(a->name, b->name);
}

void kth_read_names(Dataset *dataset) {
    size_t named = 0;
    for (size_t i = 0; i < dataset->count; i++)
        named += read_name(&dataset->samples[i]);
    if (named && named == dataset->count)
        qsort(dataset->samples, dataset->count, sizeof(Sample), compare_times);
}

Status kth_parse_cold_list(char *text, const char *folder, Dataset *dataset, Error *error) {
    size_t number = 0;
    for (char *line; (line = strsep(&text, "\n"));) {
        number++;
        const char *file = strtok_r(line, " \t\r", &line), *room = strtok_r(NULL, " \t\r", &line);
        if (!file)
            continue;
        if (!room || strtok_r(NULL, " \t\r", &line))
            return error_set(error, STATUS_INVALID, "line %zu is not a picture's name and a room",
                             number);
        AUTO_FREE char *name = text_format(COLD_CAMERA "/%s", file);
        TRY(dataset_add(dataset, folder, name, room, error));
    }
    return STATUS_OK;
}
