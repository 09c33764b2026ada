/* The learner's hot loops. Each output is computed alone and in a fixed order, so every
 * instruction set gives the same bits. */
#pragma once

#include "base/cpu.h"

#include <stddef.h>

typedef struct {
    /* out[i] = exp(-gamma in[i]), to 1 part in 100,000. No product may be negative. */
    void (*decay)(float *out, const float *in, float gamma, size_t count);

    /* out[i] += the sum over r < rows of scales[r] * matrix[r * stride + i]. */
    void (*add_rows)(float *out, const float *matrix, size_t stride, const float *scales,
                     size_t rows, size_t count);

    /* out[i] += in[i] squared. */
    void (*add_squares)(float *out, const float *in, size_t count);
} LearnLoops;

SIMD_DECLARE(LearnLoops, learn_loops);

static inline const LearnLoops *loops(void) {
    return SIMD_PICK(learn_loops, cpu_chosen());
}
