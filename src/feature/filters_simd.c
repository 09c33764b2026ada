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

static void convolve(float *out, const float *const *rows, const float *taps, int radius,
                     int count) {
    /* Four sums at once share the loads of each tap and of its rows' addresses. */
    for (ptrdiff_t x = 0; x < count; x += 4 * LANES) {
        Floats sums[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            sums[i] = floats_load(rows[0] + x + i * LANES) * taps[0];
        for (int k = 1; k <= radius; k++) {
            const float *before = rows[-k] + x, *after = rows[k] + x;
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++)
                sums[i] +=
                    (floats_load(before + i * LANES) + floats_load(after + i * LANES)) * taps[k];
        }
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            floats_store(out + x + i * LANES, sums[i]);
    }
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

const Filters SIMD_TABLE(filters) = {
    .widen = widen,
    .halve = halve,
    .convolve = convolve,
    .quantise = quantise,
};
