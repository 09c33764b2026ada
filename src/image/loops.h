/* The hot loops of src/image. All are in integers, and touch nothing outside their rows. */
#pragma once

#include "base/cpu.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *data;
    int width, height;
    ptrdiff_t stride;
} Plane;

enum {
    BLEND_ONE = 256
};

typedef struct {
    int row, weight;
} Tap;

/* Rows to mix. The weights sum to BLEND_ONE. */
typedef struct {
    int count;
    Tap taps[BLEND_ONE];
} Blend;

/* Splits a row of `width` interleaved pixels. If `cb` is NULL, only luma is made. */
typedef void SplitRow(const uint8_t *from, size_t width, uint8_t *y, uint8_t *cb, uint8_t *cr);

/* Y, Cb and Cr are JPEG's: BT.601 over the full range. */
typedef struct {
    void (*blend)(const Plane *from, const Blend *blend, uint8_t *row);
    void (*transpose)(const Plane *from, uint8_t *to); /* into packed rows */
    /* The commonest resizing, in one pass and with the bits of two blends. Both sides are even. */
    void (*halve)(const Plane *from, uint8_t *to);
    SplitRow *split_rgb, *split_bgr;
    SplitRow *split_yuyv; /* the width is even, and chroma has half of it */
    void (*to_rgb)(const uint8_t *const ycc[3], size_t count, uint8_t *const rgb[3]);
} ImageLoops;

SIMD_DECLARE(ImageLoops, image_loops);
