#include "learn/kernel.h"

#include "learn/loops.h"

#include <math.h>
#include <string.h>

/* Colour misleads when the nearest vector by colour is this far, in mean distances, and so many
 * times as far as the nearest by the other cues. */
#define COLOUR_FAR 0.75F
#define COLOUR_FARTHER 1.25F

#define UNKNOWN_SPREAD 0.5F

enum {
    CHUNK = 512
};

float kernel_scale(const Kernel *kernel, int cue) {
    return 1 / (kernel->spread[cue] > 1e-9F ? kernel->spread[cue] : UNKNOWN_SPREAD);
}

void kernel_row(const Kernel *kernel, Cues cues, const float *distances, size_t count,
                float *const out[BLENDS_MAX]) {
    const LearnLoops *run = loops();
    float parts[CUES_MAX][CHUNK];
    for (size_t start = 0; start < count; start += CHUNK) {
        size_t size = count - start < CHUNK ? count - start : CHUNK;
        for (int cue = 0; cue < cues.count; cue++) {
            const float *in = distances + cue * count + start;
            if (cues.direct)
                for (size_t i = 0; i < size; i++)
                    parts[cue][i] = 1 - in[i];
            else
                run->decay(parts[cue], in, kernel->gamma[cue], size);
        }
        for (int blend = 0; blend < BLENDS_MAX; blend++)
            if (out[blend]) {
                memset(out[blend] + start, 0, size * sizeof(float));
                run->add_rows(out[blend] + start, parts[0], CHUNK, kernel->blend[blend], cues.count,
                              size);
            }
    }
}

void kernel_likeness(const Kernel *kernel, Cues cues, const float *distances, size_t count,
                     float *out) {
    Kernel plain = {0};
    for (int cue = 0; cue < cues.count; cue++) {
        plain.gamma[cue] = kernel_scale(kernel, cue);
        plain.blend[BLEND_USUAL][cue] = 1 / (float)cues.count;
    }
    cues.direct = false;
    kernel_row(&plain, cues, distances, count, (float *[BLENDS_MAX]){out});
}

int kernel_choose_blend(const Kernel *kernel, Cues cues, const float *distances, size_t count) {
    if (kernel_blends(cues) == 1)
        return BLEND_USUAL;
    float colour = 0, others = 0;
    for (int cue = 0; cue < cues.count; cue++) {
        float nearest = INFINITY;
        for (size_t i = 0; i < count; i++)
            nearest = distances[cue * count + i] < nearest ? distances[cue * count + i] : nearest;
        nearest *= kernel_scale(kernel, cue);
        if (cue == cues.colour)
            colour = nearest;
        else
            others += nearest / (float)(cues.count - 1);
    }
    return colour > COLOUR_FAR && colour > COLOUR_FARTHER * others ? BLEND_COLOURLESS : BLEND_USUAL;
}
