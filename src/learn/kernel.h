/* Distances to similarities.
 *
 * The machines use K = the sum over cues of blend * exp(-gamma * distance). With a colour cue there
 * are two blends, each with its own machines on the same vectors: the usual one, and one without
 * colour that answers when colour misleads.
 *
 * Judgements of how alike two frames are use their likeness: the mean over cues of
 * exp(-distance / the cue's mean distance). No setting bears on it, so thresholds on it hold: it is
 * 1 for a repeat, and about 0.37 for two frames picked at random. */
#pragma once

#include "feature/cues.h"

#include <stddef.h>
#include <stdint.h>

enum {
    BLEND_USUAL,
    BLEND_COLOURLESS,
    BLENDS_MAX
};

typedef struct {
    float spread[CUES_MAX]; /* the largest mean distance between frames; 0 until one is seen */
    float gamma[CUES_MAX];
    float blend[BLENDS_MAX][CUES_MAX];    /* each sums to 1 */
    int64_t fitted_frames, fitted_places; /* how many had been taught when it was fitted */
} Kernel;

static inline int kernel_blends(Cues cues) {
    return cues.colour >= 0 && cues.count > 1 ? 2 : 1;
}

/* 1 / the cue's mean distance, or a guess at that while all frames are the same. */
float kernel_scale(const Kernel *kernel, int cue);

/* Each reads distances[cue * count + i], for i < count. */

/* Sets out[blend][i], for each `out` that is not NULL. */
void kernel_row(const Kernel *kernel, Cues cues, const float *distances, size_t count,
                float *const out[BLENDS_MAX]);

/* Sets out[i]. */
void kernel_likeness(const Kernel *kernel, Cues cues, const float *distances, size_t count,
                     float *out);

/* The blend that should answer for a frame at these distances from the vectors. */
int kernel_choose_blend(const Kernel *kernel, Cues cues, const float *distances, size_t count);
