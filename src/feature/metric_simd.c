#include "base/simd.h"
#include "feature/metric_loops.h"

#include <sys/param.h>

typedef uint32_t Words SIMD_VECTOR(SIMD_BYTES);
typedef uint16_t Shorts SIMD_VECTOR(SIMD_BYTES);

enum {
    ROWS_AT_ONCE = 4,
    LISTS_AHEAD = 8,
    BLOCK_VECTORS = 4,
};

/* Floats from this one to its double are 1 / TERM_ONE apart, so adding it rounds a term and leaves
 * the result in the low bits. The rounding also makes x * x / (x + x) exactly x / 2. */
static const float ROUNDER = 0x1p23F / TERM_ONE;

SIMD_INLINE Words rounder_bits(void) {
    return (Words)((Floats){0} + ROUNDER);
}

/* Each term comes with rounder_bits() added. */
SIMD_INLINE Words terms(float x, Words masses) {
    Floats y = __builtin_convertvector((Ints)masses, Floats);
    return (Words)(x * y / (x + y) + ROUNDER);
}

/* Rows are far apart in memory, so the `next` ones are fetched while these are divided. */
SIMD_INLINE void add_row_group(const Hit *hits, const Hit *next, uint32_t count, size_t first,
                               size_t end, uint32_t *low, uint32_t *high) {
    Hit group[ROWS_AT_ONCE];
    memcpy(group, hits, count * sizeof *hits);
    for (size_t w = first; w < end; w += LANES) {
        Words lows = *(Words *)(low + w) - count * rounder_bits();
        Words highs = *(Words *)(high + w) - count * rounder_bits();
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(next[i].words + w);
            Words masses = *(const Words *)(group[i].words + w);
            lows += terms(group[i].mass, masses & 0xffff);
            highs += terms(group[i].mass, masses >> 16);
        }
        *(Words *)(low + w) = lows;
        *(Words *)(high + w) = highs;
    }
}

static void add_rows(const Hit *hits, size_t count, size_t first, size_t end, uint32_t *low,
                     uint32_t *high) {
    first -= first % LANES;
    size_t i = 0;
    for (; i + ROWS_AT_ONCE <= count; i += ROWS_AT_ONCE) {
        size_t next = i + 2 * ROWS_AT_ONCE <= count ? i + ROWS_AT_ONCE : count - ROWS_AT_ONCE;
        add_row_group(hits + i, hits + next, ROWS_AT_ONCE, first, end, low, high);
    }
    for (; i < count; i++)
        add_row_group(hits + i, hits + i, 1, first, end, low, high);
}

/* Lists are short, and a loop over each would be mispredicted at its end. So their terms are laid
 * end to end, and scattered in one long loop. */
static void add_lists(const Hit *hits, size_t count, uint32_t *sums) {
    uint32_t words[LONGEST_LIST + LANES], values[LONGEST_LIST + LANES];
    for (size_t i = 0; i < count;) {
        size_t used = 0;
        for (; i < count && used + hits[i].count <= LONGEST_LIST; used += hits[i++].count) {
            Hit hit = hits[i];
            if (i + LISTS_AHEAD < count)
                __builtin_prefetch(hits[i + LISTS_AHEAD].words);
            for (size_t k = 0; k < hit.count; k += LANES) {
                Words entries = *(const Words *)(hit.words + k);
                *(Words *)(words + used + k) = entries & 0xffff;
                *(Words *)(values + used + k) = terms(hit.mass, entries >> 16) - rounder_bits();
            }
        }
#pragma GCC unroll 4
        for (size_t k = 0; k < used; k++)
            sums[words[k]] += values[k]; /* NOLINT(*.ArraySubscript): set as vectors above */
    }
}

/* The compiler has an instruction for this loop that generic vectors cannot express. */
static int32_t dot(const LooseInt16 *a, const LooseInt16 *b, size_t length) {
    int32_t sum = 0;
    for (size_t start = 0; start < length; start += DOT_RUN)
        for (size_t i = 0; i < DOT_RUN; i++)
            sum += a[start + i] * b[start + i];
    return sum;
}

/* Squared distances from two features to the columns of one block, as |a|^2 + |b|^2 - 2 a.b. */
SIMD_INLINE void measure_block(const uint16_t pair[2][SIFT_LENGTH], const uint16_t squares[2],
                               const FeatureColumns *columns, int left,
                               uint16_t distances[2][SIFT_MAX_FEATURES]) {
    Shorts dots[2][BLOCK_VECTORS] = {0};
    for (int k = 0; k < SIFT_LENGTH; k++) {
        const Shorts *values = (const Shorts *)(columns->values[k] + left);
#pragma GCC unroll 4
        for (int v = 0; v < BLOCK_VECTORS; v++) {
            dots[0][v] += values[v] * pair[0][k];
            dots[1][v] += values[v] * pair[1][k];
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < 2 * BLOCK_VECTORS; i++) {
        int row = i / BLOCK_VECTORS, v = i % BLOCK_VECTORS;
        ((Shorts *)(distances[row] + left))[v] =
            ((const Shorts *)(columns->squares + left))[v] + squares[row] - 2 * dots[row][v];
    }
}

SIMD_INLINE uint16_t widen_feature(const uint8_t *restrict from, uint16_t *restrict to) {
    uint16_t square = 0;
    for (int k = 0; k < SIFT_LENGTH; k++) {
        to[k] = from[k];
        square += to[k] * to[k];
    }
    return square;
}

SIMD_INLINE uint16_t keep_nearest(const uint16_t *restrict distances, uint16_t *restrict nearest) {
    uint16_t least = UINT16_MAX;
    for (int i = 0; i < SIFT_MAX_FEATURES; i++) {
        least = MIN(least, distances[i]);
        nearest[i] = MIN(nearest[i], distances[i]);
    }
    return least;
}

static void match(const uint8_t *rows, int count, const FeatureColumns *columns,
                  uint16_t *row_nearest, uint16_t column_nearest[SIFT_MAX_FEATURES]) {
    uint16_t pair[2][SIFT_LENGTH], squares[2], distances[2][SIFT_MAX_FEATURES];
    memset(distances, 0xff, sizeof distances);
    memset(column_nearest, 0xff, SIFT_MAX_FEATURES * sizeof *column_nearest);
    for (int top = 0; top < count; top += 2) {
        int both[] = {top, MIN(top + 1, count - 1)};
        for (int i = 0; i < 2; i++)
            squares[i] = widen_feature(rows + both[i] * SIFT_LENGTH, pair[i]);
        for (int left = 0; left < columns->count; left += BLOCK_VECTORS * 2 * LANES)
            measure_block(pair, squares, columns, left, distances);
        for (int i = 0; i < 2; i++)
            row_nearest[both[i]] = keep_nearest(distances[i], column_nearest);
    }
}

const MetricLoops SIMD_TABLE(metric_loops) = {add_rows, add_lists, dot, match};
