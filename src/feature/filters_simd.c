#include "feature/filters.h"

#include "base/simd.h"

typedef uint32_t Codes SIMD_VECTOR(SIMD_BYTES);

/* Compilers turn each of these loops over the lanes into one instruction. */
#define LANEWISE(Type, expression)      \
    ({                                  \
        Type lanes = {0};               \
        for (int i = 0; i < LANES; i++) \
            lanes[i] = (expression);    \
        lanes;                          \
    })

#if SIMD_BYTES == 16
#define EVEN_LANES 0, 2, 4, 6
#define ODD_LANES 1, 3, 5, 7
#elif SIMD_BYTES == 32
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14
#define ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15
#else
#define EVEN_LANES 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
#define ODD_LANES 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
#endif

SIMD_INLINE Floats absolute(Floats values) {
    return (Floats)((Ints)values & INT32_MAX);
}

SIMD_INLINE Floats length_of(Floats x, Floats y) {
    Floats squares = x * x + y * y;
    return LANEWISE(Floats, __builtin_sqrtf(squares[i]));
}

SIMD_INLINE Ints ints_select(Ints mask, Ints yes, Ints no) {
    return (Ints)floats_select(mask, (Floats)yes, (Floats)no);
}

SIMD_INLINE Ints bin_of(Floats values, Quantiser quantiser) {
    Ints whole = __builtin_convertvector(values * quantiser.scale + quantiser.offset, Ints);
    Ints last = (Ints){0} + (quantiser.bins - 1);
    whole = LANEWISE(Ints, whole[i] > 0 ? whole[i] : 0);
    return LANEWISE(Ints, whole[i] < last[i] ? whole[i] : last[i]);
}

SIMD_INLINE void append_digit(uint32_t *codes, int base, Ints digit) {
    *(Codes *)codes = *(Codes *)codes * (uint32_t)base + (Codes)digit;
}

SIMD_INLINE Floats differentiate(const float *at, ptrdiff_t stride, Derivative derivative) {
    switch (derivative) {
    case DERIVATIVE_X:
        return (floats_load(at + 1) - floats_load(at - 1)) * 0.5F;
    case DERIVATIVE_Y:
        return (floats_load(at + stride) - floats_load(at - stride)) * 0.5F;
    case DERIVATIVE_XX:
        return floats_load(at + 1) + floats_load(at - 1) - floats_load(at) * 2;
    case DERIVATIVE_YY:
        return floats_load(at + stride) + floats_load(at - stride) - floats_load(at) * 2;
    case DERIVATIVE_XY:
        return ((floats_load(at + stride + 1) - floats_load(at + stride - 1)) -
                (floats_load(at - stride + 1) - floats_load(at - stride - 1))) *
               0.25F;
    default:
        return floats_load(at);
    }
}

static void widen(float *out, const uint8_t *row, int count) {
    for (int x = 0; x < count; x += LANES, row += LANES) {
        Ints wide = {0};
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++)
            wide[i] = row[i];
        floats_store(out + x, __builtin_convertvector(wide, Floats));
    }
}

static void halve(float *out, const float *upper, const float *lower, int count) {
    for (int x = 0; x < count; x += LANES, upper += 2 * LANES, lower += 2 * LANES) {
        Floats left = floats_load(upper) + floats_load(lower);
        Floats right = floats_load(upper + LANES) + floats_load(lower + LANES);
        Floats even = __builtin_shufflevector(left, right, EVEN_LANES);
        Floats odd = __builtin_shufflevector(left, right, ODD_LANES);
        floats_store(out + x, (even + odd) * 0.25F);
    }
}

/* Several sums at once share the loads of each tap and of its rows' addresses. */
SIMD_INLINE void convolve_vectors(float *out, const float *const *rows, const float *taps,
                                  int radius, ptrdiff_t x, int vectors) {
    Floats sums[8];
#pragma GCC unroll 8
    for (int i = 0; i < vectors; i++)
        sums[i] = floats_load(rows[0] + x + i * LANES) * taps[0];
    for (int k = 1; k <= radius; k++) {
        const float *before = rows[-k] + x, *after = rows[k] + x;
#pragma GCC unroll 8
        for (int i = 0; i < vectors; i++)
            sums[i] += (floats_load(before + i * LANES) + floats_load(after + i * LANES)) * taps[k];
    }
#pragma GCC unroll 8
    for (int i = 0; i < vectors; i++)
        floats_store(out + x + i * LANES, sums[i]);
}

static void convolve(float *out, const float *const *rows, const float *taps, int radius,
                     int count) {
    ptrdiff_t x = 0;
    for (; x + 4 * LANES < count; x += 8 * LANES)
        convolve_vectors(out, rows, taps, radius, x, 8);
    if (x < count)
        convolve_vectors(out, rows, taps, radius, x, 4);
}

SIMD_INLINE void quantise_as(uint32_t *codes, const float *row, ptrdiff_t stride,
                             Derivative derivative, Quantiser quantiser, int count) {
    for (int x = 0; x < count; x += LANES)
        append_digit(codes + x, quantiser.bins,
                     bin_of(differentiate(row + x, stride, derivative), quantiser));
}

static void quantise(uint32_t *codes, const float *row, ptrdiff_t stride, Derivative derivative,
                     Quantiser quantiser, int count) {
    /* The common derivatives get loops of their own, with no branch inside. */
    if (derivative == DERIVATIVE_X)
        quantise_as(codes, row, stride, DERIVATIVE_X, quantiser, count);
    else if (derivative == DERIVATIVE_Y)
        quantise_as(codes, row, stride, DERIVATIVE_Y, quantiser, count);
    else
        quantise_as(codes, row, stride, derivative, quantiser, count);
}

static void ramp(uint32_t *codes, uint32_t first, Quantiser quantiser, int count) {
    Floats columns = LANEWISE(Floats, (float)i);
    for (int x = 0; x < count; x += LANES, columns += (float)LANES)
        *(Codes *)(codes + x) = (Codes)bin_of(columns, quantiser) + first;
}

static void deviate(float *out, const float *row, const float *mean, int count) {
    for (int x = 0; x < count; x += LANES)
        floats_store(out + x, absolute(floats_load(row + x) - floats_load(mean + x)));
}

static void standardise(float *out, const float *row, const float *mean, const float *spread,
                        float noise, int count) {
    for (int x = 0; x < count; x += LANES)
        floats_store(out + x, (floats_load(row + x) - floats_load(mean + x)) /
                                  (floats_load(spread + x) + noise));
}

SIMD_INLINE Floats threshold_at(const float *at, Threshold threshold) {
    return (floats_load(at) + threshold.dark) * threshold.fraction;
}

/* The multiple of 90 degrees nearest to the direction of (x, y), from 0 to 3. */
SIMD_INLINE Ints quadrant_of(Floats x, Floats y) {
    Ints upright = absolute(y) > absolute(x);
    return (upright & 1) | ((floats_select(upright, y, x) < 0) & 2);
}

SIMD_INLINE void prefer(Floats score, Ints class, Floats *best_score, Ints *best) {
    Floats best_yet = *best_score;
    *best = ints_select(score > best_yet, class, *best);
    *best_score = LANEWISE(Floats, score[i] > best_yet[i] ? score[i] : best_yet[i]);
}

static void classify(uint32_t *codes, const float *row, ptrdiff_t stride, float sigma,
                     Threshold flat, int count) {
    for (int x = 0; x < count; x += LANES) {
        Floats dx = differentiate(row + x, stride, DERIVATIVE_X);
        Floats dy = differentiate(row + x, stride, DERIVATIVE_Y);
        Floats dxx = differentiate(row + x, stride, DERIVATIVE_XX);
        Floats dyy = differentiate(row + x, stride, DERIVATIVE_YY);
        Floats skew = differentiate(row + x, stride, DERIVATIVE_XY) * 2;
        Floats blob = absolute(dxx + dyy), saddle = length_of(dxx - dyy, skew);
        Ints light = dxx + dyy < 0, axis = quadrant_of(dxx - dyy, skew), best = {0};

        /* Every score is divided by the variance. Squaring a gradient doubles its angle. */
        Floats score = threshold_at(row + x, flat) * (1 / (sigma * sigma));
        Ints slope_axis = quadrant_of(dx * dx - dy * dy, dx * dy * 2);
        prefer(length_of(dx, dy) * (2 / sigma), 1 + slope_axis, &score, &best);
        prefer(blob, 5 - light, &score, &best);
        prefer((saddle + blob) * 0.70710678F, 7 + (light & 4) + axis, &score, &best);
        prefer(saddle, 15 + axis, &score, &best);
        append_digit(codes + x, SYMMETRY_CLASSES, best);
    }
}

static void colour(uint32_t *codes, const float *const rgb[3], const Palette *palette, int count) {
    const Palette p = *palette;
    for (int x = 0; x < count; x += LANES) {
        Floats red = floats_load(rgb[0] + x), green = floats_load(rgb[1] + x);
        Floats blue = floats_load(rgb[2] + x), total = red + green + blue;
        Floats knee = (total + p.dark) * p.knee;
        Floats warm = red - blue, leafy = green * 2 - (red + blue);
        append_digit(codes + x, p.hue.bins, bin_of(warm / (absolute(warm) + knee), p.hue));
        append_digit(codes + x, p.hue.bins, bin_of(leafy / (absolute(leafy) + knee), p.hue));
        append_digit(codes + x, p.brightness.bins, bin_of(total, p.brightness));
    }
}

static void project(float *sums, const float *row, ptrdiff_t stride, float share, Threshold faint,
                    int count) {
    static const float cosines[ORIENTATIONS / 2 + 1] = {1, 0.92387953F, 0.70710678F, 0.38268343F,
                                                        0};
    for (int x = 0; x < count; x += LANES) {
        Floats dx = differentiate(row + x, stride, DERIVATIVE_X);
        Floats dy = differentiate(row + x, stride, DERIVATIVE_Y);
        Floats length = length_of(dx, dy), least = threshold_at(row + x, faint);
        Floats ratio = length / (length * length + least * least);
        Floats gain = ratio * ratio * length * share;
        dx *= gain;
        dy *= gain;
#pragma GCC unroll 4
        for (int k = 0; k < ORIENTATIONS / 2; k++) {
            float cosine = cosines[k], sine = cosines[ORIENTATIONS / 2 - k];
            *(Floats *)(sums + k * stride + x) += absolute(dx * cosine + dy * sine);
            *(Floats *)(sums + (k + ORIENTATIONS / 2) * stride + x) +=
                absolute(dy * cosine - dx * sine);
        }
    }
}

const Filters SIMD_TABLE(filters) = {
    .widen = widen,
    .halve = halve,
    .convolve = convolve,
    .quantise = quantise,
    .ramp = ramp,
    .deviate = deviate,
    .standardise = standardise,
    .classify = classify,
    .colour = colour,
    .project = project,
};
