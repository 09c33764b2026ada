/* Labelled frames on disk, as people keep them. */
#pragma once

#include "base/clock.h"
#include "base/memory.h"
#include "base/pose.h"

typedef struct {
    char *path; /* to open */
    char *name; /* relative to the folder or manifest, for provenance and messages */
    char *place;
    Time time; /* or TIME_NONE */
    Pose pose;
} Sample;

void sample_clear(Sample *sample);

typedef struct {
    char *name;      /* of the folder, or of the manifest without its extension */
    Sample *samples; /* in recording order */
    size_t count;
} Dataset;

/* Lists a manifest (columns file and place; optionally time, x, y and theta), a folder that has a
 * folder for each place, or one IDOL2 or COLD sequence as distributed. It opens no picture. */
Status dataset_read(const char *path, Dataset **out, Error *error);
/* The same, but a sample may have no place: a manifest needs only the column file, a folder may
 * hold its pictures directly, and `path` may be one picture. */
Status dataset_read_unlabelled(const char *path, Dataset **out, Error *error);
/* Does the path lead to a folder, or end as the name of a manifest or a picture does? */
bool dataset_is_at(const char *path);
void dataset_free(Dataset *dataset);
DEFINE_AUTO(Dataset, dataset_free);
