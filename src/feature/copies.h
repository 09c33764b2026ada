/* The index of a metric that compares descriptors as they are stored: copies of them, in order. */
#pragma once

#include "feature/family.h"

typedef struct {
    const Recipe *recipe;
    size_t count, bytes;
    Bytes descriptors[];
} Copies;

/* These two, with free(), are for a Metric's row. */
Status copies_create(const Recipe *recipe, int cue, const Bytes *descriptors, size_t count,
                     void **index, Error *error);
size_t copies_bytes(const void *index);
