#include "learn/loops.h"

#include "base/simd.h"

/* exp(-x) is 2^-n times exp(-r), where n is the whole number nearest to x / ln 2, and the
 * remainder r is small enough for a short Taylor series. */
SIMD_INLINE Floats negative_exp(Floats x) {
    x = floats_select(x < 30.0F, x, (Floats){0} + 30.0F); /* stay far from slow subnormal numbers */
    Ints n = __builtin_convertvector(x * 1.44269504F + 0.5F, Ints);
    Floats r = __builtin_convertvector(n, Floats) * 0.69314718F - x;
    Floats series =
        1.0F + r * (1.0F + r * (0.5F + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120)))));
    return series * (Floats)((127 - n) << 23);
}

static void decay(float *out, const float *in, float gamma, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        floats_store(out + i, negative_exp(floats_load(in + i) * gamma));
    if (i < count) {
        Floats tail = {0};
        memcpy(&tail, in + i, (count - i) * sizeof *in);
        tail = negative_exp(tail * gamma);
        memcpy(out + i, &tail, (count - i) * sizeof *out);
    }
}

/* Adds a few rows in one pass over `out`. `rows` is a constant wherever this is inlined. */
SIMD_INLINE void add_few_rows(float *restrict out, const float *matrix, size_t stride,
                              const float *scales, size_t rows, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        Floats sum = floats_load(out + i);
#pragma GCC unroll 4
        for (size_t r = 0; r < rows; r++)
            sum += scales[r] * floats_load(matrix + r * stride + i);
        floats_store(out + i, sum);
    }
    for (; i < count; i++)
        for (size_t r = 0; r < rows; r++)
            out[i] += scales[r] * matrix[r * stride + i];
}

static void add_rows(float *out, const float *matrix, size_t stride, const float *scales,
                     size_t rows, size_t count) {
    size_t r = 0;
    for (; r + 4 <= rows; r += 4) {
        const float four[] = {scales[r], scales[r + 1], scales[r + 2], scales[r + 3]};
        add_few_rows(out, matrix + r * stride, stride, four, 4, count);
    }
    for (; r < rows; r++)
        add_few_rows(out, matrix + r * stride, stride, &(float){scales[r]}, 1, count);
}

static void add_squares(float *out, const float *in, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        floats_store(out + i, floats_load(out + i) + floats_load(in + i) * floats_load(in + i));
    for (; i < count; i++)
        out[i] += in[i] * in[i];
}

const LearnLoops SIMD_TABLE(learn_loops) = {decay, add_rows, add_squares};
