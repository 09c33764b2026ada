#include "learn/distances.h"

#include <string.h>

struct Distances {
    int cues;
    Measure *measure;
    void *context;
    size_t count;
    FrameId *frames;
    float **rows; /* each allocated alone, so that dropping frames never needs a second triangle */
};

Distances *distances_create(int cues, Measure *measure, void *context) {
    Distances *distances = NEW(Distances, 1);
    *distances = (Distances){.cues = cues, .measure = measure, .context = context};
    return distances;
}

void distances_forget(Distances *distances) {
    for (size_t i = 0; i < distances->count; i++)
        free(distances->rows[i]);
    free(TAKE(distances->rows));
    free(TAKE(distances->frames));
    distances->count = 0;
}

void distances_free(Distances *distances) {
    distances_forget(distances);
    free(distances);
}

size_t distances_bytes(const Distances *distances) {
    return distances->count * distances->count / 2 * distances->cues * sizeof(float);
}

/* Keeps the longest start of `frames` that the cache holds in that order, and drops the rest. */
static void keep_known(Distances *distances, const FrameId *frames, size_t count) {
    AUTO_FREE size_t *source = NEW(size_t, distances->count);
    size_t known = 0;
    for (size_t old = 0; old < distances->count; old++) {
        float *row = distances->rows[old];
        if (known == count || distances->frames[old] != frames[known]) {
            free(row);
            continue;
        }
        if (old != known) {
            for (int cue = 0; cue < distances->cues; cue++)
                for (size_t j = 0; j < known; j++)
                    row[cue * known + j] = row[cue * old + source[j]];
            row = memory_resize(row, distances->cues * known, sizeof *row);
        }
        distances->rows[known] = row;
        source[known++] = old;
    }
    distances->count = known;
}

Status distances_cover(Distances *distances, const FrameId *frames, size_t count,
                       const float *const **rows, Error *error) {
    keep_known(distances, frames, count);
    size_t known = distances->count;
    free(distances->frames);
    distances->frames = memory_copy(frames, count, sizeof *frames);
    distances->rows = memory_resize(distances->rows, count, sizeof *distances->rows);

    Status status = STATUS_OK;
    for (size_t i = known; i < count && !status; distances->count = ++i)
        if (!(distances->rows[i] = memory_try(distances->cues * i, sizeof(float), error)))
            status = error->status;
    if (!status && known < count)
        status =
            distances->measure(distances->context, frames, count, known, distances->rows, error);
    if (status)
        distances_forget(distances);
    *rows = (const float *const *)distances->rows;
    return status;
}
