#include "base/simd.h"
#include "image/loops.h"

#include <sys/param.h>

typedef uint16_t Pairs SIMD_VECTOR(SIMD_BYTES);
typedef uint8_t Line SIMD_VECTOR(16);
typedef uint16_t Unaligned16 __attribute__((aligned(1), may_alias));

enum {
    TILE = sizeof(Line),
    RUN = 32,
};

static void blend_narrow(const Plane *from, const Blend *blend, uint8_t *row) {
    for (int x = 0; x < from->width; x++) {
        int sum = BLEND_ONE / 2;
        for (const Tap *tap = blend->taps; tap < blend->taps + blend->count; tap++)
            sum += tap->weight * from->data[tap->row * from->stride + x];
        row[x] = sum / BLEND_ONE;
    }
}

/* Even and odd samples are summed apart, each in the 16 bits that the two share, which saves
 * widening them. The last vector overlaps the one before it. */
SIMD_INLINE void blend_wide(Plane from, const Tap *taps, int count, uint8_t *row) {
    for (int next = 0; next < from.width; next += SIMD_BYTES) {
        int x = MIN(next, from.width - SIMD_BYTES);
        Pairs even = (Pairs){0} + BLEND_ONE / 2, odd = even;
        for (int i = 0; i < count; i++) {
            Pairs samples = *(const Pairs *)(from.data + taps[i].row * from.stride + x);
            even += (samples & 0xff) * (uint16_t)taps[i].weight;
            odd += (samples >> 8) * (uint16_t)taps[i].weight;
        }
        *(Pairs *)(row + x) = even >> 8 | (odd & 0xff00);
    }
}

static void blend_rows(const Plane *from, const Blend *blend, uint8_t *row) {
    if (blend->count == 1)
        memcpy(row, from->data + blend->taps[0].row * from->stride, from->width);
    else if (from->width < SIMD_BYTES)
        blend_narrow(from, blend, row);
    else if (blend->count == 2) /* the usual case, with its taps in registers */
        blend_wide(*from, (Tap[]){blend->taps[0], blend->taps[1]}, 2, row);
    else
        blend_wide(*from, blend->taps, blend->count, row);
}

SIMD_INLINE void interleave(const Line *from, Line *to) {
#pragma GCC unroll 8
    for (int i = 0; i < TILE / 2; i++) {
        Line a = from[i], b = from[i + TILE / 2];
        to[2 * i] =
            __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        to[2 * i + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29,
                                                14, 30, 15, 31);
    }
}

/* Each interleaving rotates the eight bits of a sample's row and column by one. */
SIMD_INLINE void transpose_tile(const uint8_t *from, ptrdiff_t from_stride, uint8_t *to,
                                ptrdiff_t to_stride) {
    Line a[TILE], b[TILE];
#pragma GCC unroll 16
    for (int i = 0; i < TILE; i++)
        a[i] = *(const Line *)(from + i * from_stride);
    interleave(a, b);
    interleave(b, a);
    interleave(a, b);
    interleave(b, a);
#pragma GCC unroll 16
    for (int i = 0; i < TILE; i++)
        *(Line *)(to + i * to_stride) = a[i];
}

static void transpose(const Plane *from, uint8_t *to) {
    const uint8_t *data = from->data;
    ptrdiff_t width = from->width, height = from->height, stride = from->stride;
    if (width < TILE || height < TILE) {
        for (ptrdiff_t y = 0; y < height; y++)
            for (ptrdiff_t x = 0; x < width; x++)
                to[x * height + y] = data[y * stride + x];
        return;
    }
    for (ptrdiff_t top = 0; top < height; top += TILE)
        for (ptrdiff_t left = 0; left < width; left += TILE) {
            ptrdiff_t y = MIN(top, height - TILE), x = MIN(left, width - TILE);
            transpose_tile(data + y * stride + x, stride, to + x * height + y, height);
        }
}

/* Runs `step` for each `i` below `count`. The compiler vectorises loops of a fixed length. */
#define IN_RUNS(count, step)                       \
    do {                                           \
        size_t done = 0;                           \
        for (; done + RUN <= (count); done += RUN) \
            for (size_t k = 0; k < RUN; k++) {     \
                size_t i = done + k;               \
                (step);                            \
            }                                      \
        for (size_t i = done; i < (count); i++)    \
            (step);                                \
    } while (0)

SIMD_INLINE uint8_t average(uint8_t a, uint8_t b) {
    return (a + b + 1) >> 1;
}

static void halve_row(const uint8_t *restrict upper, const uint8_t *restrict lower, size_t width,
                      uint8_t *restrict to) {
    IN_RUNS(width, to[i] = average(average(upper[2 * i], lower[2 * i]),
                                   average(upper[2 * i + 1], lower[2 * i + 1])));
}

static void halve(const Plane *from, uint8_t *to) {
    for (int y = 0; y < from->height; y += 2, to += from->width / 2) {
        const uint8_t *upper = from->data + y * from->stride;
        halve_row(upper, upper + from->stride, from->width / 2, to);
    }
}

SIMD_INLINE uint8_t clamp(int16_t value) {
    int16_t raised = MAX(value, 0);
    return MIN(raised, UINT8_MAX);
}

/* A weighted sum in 256ths. Chroma rounds halves down, so that pure blue and red fit. */
SIMD_INLINE uint8_t mix(const uint8_t *pixel, int red, int r, int g, int b, int offset) {
    return (uint16_t)(r * pixel[red] + g * pixel[1] + b * pixel[2 - red] + offset) >> 8;
}

SIMD_INLINE void split(const uint8_t *restrict from, int red, size_t width, uint8_t *restrict y,
                       uint8_t *restrict cb, uint8_t *restrict cr) {
    IN_RUNS(width, y[i] = mix(from + 3 * i, red, 77, 150, 29, 0x80));
    if (cb)
        IN_RUNS(width, (cb[i] = mix(from + 3 * i, red, -43, -85, 128, 0x807f),
                        cr[i] = mix(from + 3 * i, red, 128, -107, -21, 0x807f)));
}

static void split_rgb(const uint8_t *restrict from, size_t width, uint8_t *restrict y,
                      uint8_t *restrict cb, uint8_t *restrict cr) {
    split(from, 0, width, y, cb, cr);
}

static void split_bgr(const uint8_t *restrict from, size_t width, uint8_t *restrict y,
                      uint8_t *restrict cb, uint8_t *restrict cr) {
    split(from, 2, width, y, cb, cr);
}

/* Widens video's range by `gain` 256ths, about the level `from` that becomes `to`. */
SIMD_INLINE uint8_t widen(int16_t sample, int16_t from, int16_t gain, int16_t to) {
    int16_t offset = sample - from;
    return clamp(to + offset + ((int16_t)(offset * gain + 0x80) >> 8));
}

SIMD_INLINE void split_pair(const uint8_t *pair, size_t i, uint8_t *y, uint8_t *cb, uint8_t *cr) {
    y[2 * i] = widen(pair[0], 16, 42, 0);
    y[2 * i + 1] = widen(pair[2], 16, 42, 0);
    cb[i] = widen(pair[1], 128, 35, 128);
    cr[i] = widen(pair[3], 128, 35, 128);
}

static void split_yuyv(const uint8_t *restrict from, size_t width, uint8_t *restrict y,
                       uint8_t *restrict cb, uint8_t *restrict cr) {
    if (cb)
        IN_RUNS(width / 2, split_pair(from + 4 * i, i, y, cb, cr));
    else
        IN_RUNS(width, y[i] = widen(((const Unaligned16 *)from)[i] & 0xff, 16, 42, 0));
}

/* Luma plus a weighted sum of chroma in 128ths. */
SIMD_INLINE uint8_t tint(uint8_t y, uint8_t cb, uint8_t cr, int16_t blue, int16_t red) {
    return clamp(y + ((int16_t)((cb - 128) * blue + (cr - 128) * red + 0x40) >> 7));
}

static void tint_all(const uint8_t *restrict y, const uint8_t *restrict cb,
                     const uint8_t *restrict cr, size_t count, int16_t blue, int16_t red,
                     uint8_t *restrict to) {
    IN_RUNS(count, to[i] = tint(y[i], cb[i], cr[i], blue, red));
}

static void to_rgb(const uint8_t *const ycc[3], size_t count, uint8_t *const rgb[3]) {
    static const int16_t weights[3][2] = {{0, 179}, {-44, -91}, {227, 0}};
    for (int c = 0; c < 3; c++)
        tint_all(ycc[0], ycc[1], ycc[2], count, weights[c][0], weights[c][1], rgb[c]);
}

const ImageLoops SIMD_TABLE(image_loops) = {blend_rows, transpose,  halve, split_rgb,
                                            split_bgr,  split_yuyv, to_rgb};
