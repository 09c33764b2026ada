/* The hot loops that turn pixels into codes, a row at a time. Every table gives the same bits.
 *
 * A loop works on whole blocks, so it reads and writes rows as if `count` were rounded up to a
 * multiple of FILTER_BLOCK. What it leaves past `count` means nothing. */
#pragma once

#include "base/cpu.h"

#include <stddef.h>
#include <stdint.h>

enum {
    FILTER_BLOCK = 64,
    SYMMETRY_CLASSES = 19,
    ORIENTATIONS = 8,
};

/* Differences are [-1/2 0 1/2] and [1 -2 1]. */
typedef enum {
    DERIVATIVE_NONE,
    DERIVATIVE_X,
    DERIVATIVE_Y,
    DERIVATIVE_XX,
    DERIVATIVE_XY,
    DERIVATIVE_YY,
    DERIVATIVE_COUNT,
} Derivative;

/* A value's bin is floor(value * scale + offset), held within 0 to bins - 1. */
typedef struct {
    float scale, offset;
    int bins;
} Quantiser;

/* The least structure that counts at a pixel of brightness L is fraction * (L + dark), since
 * contrast, and not difference, is what survives a change of light. */
typedef struct {
    float fraction, dark;
} Threshold;

/* Colours, as two opponent hues and a brightness; colour.c explains. */
typedef struct {
    float knee, dark;
    Quantiser hue, brightness;
} Palette;

/* A loop that takes a `stride` also reads the pixels all around those of `row`. */
typedef struct {
    void (*widen)(float *out, const uint8_t *row, int count);

    /* out[x] is the mean of pixels 2x and 2x + 1 in both rows. */
    void (*halve)(float *out, const float *upper, const float *lower, int count);

    /* out[x] = taps[0] rows[0][x] + the sum over k from 1 to `radius` of
     * taps[k] (rows[-k][x] + rows[k][x]). */
    void (*convolve)(float *out, const float *const *rows, const float *taps, int radius,
                     int count);

    /* codes[x] = codes[x] * bins + the bin of the derivative at x. */
    void (*quantise)(uint32_t *codes, const float *row, ptrdiff_t stride, Derivative derivative,
                     Quantiser quantiser, int count);

    /* codes[x] = first + the bin of x. */
    void (*ramp)(uint32_t *codes, uint32_t first, Quantiser quantiser, int count);

    /* out[x] = |row[x] - mean[x]|. */
    void (*deviate)(float *out, const float *row, const float *mean, int count);

    /* out[x] = (row[x] - mean[x]) / (spread[x] + noise). */
    void (*standardise)(float *out, const float *row, const float *mean, const float *spread,
                        float noise, int count);

    /* codes[x] = codes[x] * SYMMETRY_CLASSES + the class at x; symmetry.c lists them. */
    void (*classify)(uint32_t *codes, const float *row, ptrdiff_t stride, float sigma,
                     Threshold flat, int count);

    /* Appends the bins of two hues and of the brightness to each code. */
    void (*colour)(uint32_t *codes, const float *const rgb[3], const Palette *palette, int count);

    /* sums[k * stride + x] += share |g . u| |g|^3 / (|g|^2 + t^2)^2, where g is the gradient at x,
     * t is the threshold, and u is the unit vector at k pi / ORIENTATIONS. */
    void (*project)(float *sums, const float *row, ptrdiff_t stride, float share, Threshold faint,
                    int count);
} Filters;

SIMD_DECLARE(Filters, filters);
