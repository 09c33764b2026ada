/* The learner's only view of frames: the distances between them, cached from step to step.
 * The cache is disposable: no result depends on what it holds. For one thread at a time. */
#pragma once

#include "base/memory.h"
#include "learn/operation.h"

typedef struct Distances Distances;

/* For each i from `first` to `count` - 1 and each j < i, must set rows[i][cue * i + j] to the
 * distance between frames[i] and frames[j]; bank_measure_triangle() has that shape. */
typedef Status Measure(void *context, const FrameId *frames, size_t count, size_t first,
                       float *const *rows, Error *error);

Distances *distances_create(int cues, Measure *measure, void *context);
void distances_free(Distances *distances);
DEFINE_AUTO(Distances, distances_free);

size_t distances_bytes(const Distances *distances);
void distances_forget(Distances *distances);

/* Makes the cache hold just `frames`, measuring what it lacks. `*rows` is laid out as for Measure,
 * and lasts until the next call. Cheapest when known frames come first, in their former order. */
Status distances_cover(Distances *distances, const FrameId *frames, size_t count,
                       const float *const **rows, Error *error);
