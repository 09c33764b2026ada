/* Reading an environment's batches and versions. */
#pragma once

#include "service/service.h"

Status history_batches(Environment *environment, const BatchFilter *filter, Page page, Arena *arena,
                       Batch **out, size_t *count, Error *error);
Status history_batch(Environment *environment, int64_t id, Arena *arena, Batch *out, Error *error);

/* The versions that are kept, oldest first. */
Status history_versions(Environment *environment, Page page, Arena *arena, Version **out,
                        size_t *count, Error *error);

/* A pinned version is kept until it is unpinned. */
Status history_pin(Environment *environment, int64_t number, bool pinned, Version *out,
                   Error *error);

typedef struct {
    const char *name;
    int64_t gained, lost;
} PlaceChange;

/* A relabelled vector is lost by one place and gained by another. */
typedef struct {
    int64_t from, to, gained, lost;
    PlaceChange *places; /* every place of either version */
    size_t place_count;
} Comparison;

/* `to` is -1 for the current version. */
Status history_compare(Environment *environment, int64_t from, int64_t to, Arena *arena,
                       Comparison *out, Error *error);
