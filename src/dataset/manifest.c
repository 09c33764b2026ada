/* A table with a row for each frame. Paths in it start from its own folder. */
#include "dataset/layouts.h"
#include "dataset/table.h"

#include "base/text.h"

#include <libgen.h>

enum {
    COLUMN_FILE,
    COLUMN_PLACE,
    COLUMN_TIME,
    COLUMN_POSE
};

typedef struct {
    Dataset *dataset;
    const char *folder;
} Manifest;

static Status add_row(void *context, const Row *row, Error *error) {
    Manifest *manifest = context;
    AUTO_FREE char *name = text_swap(text_copy(row->cells[COLUMN_FILE]), '\\', '/');
    const char *place = *row->cells[COLUMN_PLACE] ? row->cells[COLUMN_PLACE] : NULL;
    TRY(dataset_add(manifest->dataset, manifest->folder, name, place, error));
    Sample *sample = &manifest->dataset->samples[manifest->dataset->count - 1];
    TRY(row_time(row, COLUMN_TIME, &sample->time, error));
    return row_pose(row, COLUMN_POSE, &sample->pose, error);
}

Status manifest_read(const char *path, bool labelled, Dataset *dataset, Error *error) {
    const Column columns[] = {{"file", true},
                              {"place", labelled},
                              {"time", false},
                              {"x", false},
                              {"y", false},
                              {"theta", false},
                              {0}};
    AUTO_FREE char *copy = text_copy(path);
    return table_read(path, columns, add_row, &(Manifest){dataset, dirname(copy)}, error);
}
