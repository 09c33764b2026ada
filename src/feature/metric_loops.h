/* The hot loops of the metrics. Each sums in integers, so the order of its terms is free. */
#pragma once

#include "base/cpu.h"

#include <stddef.h>
#include <stdint.h>

enum {
    TERM_ONE = 64,   /* a chi-square term, xy / (x + y), is rounded to this many parts of 1 */
    WORD_SLACK = 16, /* words that a loop may pass the end of a run by */
    LONGEST_LIST = 4096,
    DOT_RUN = 128, /* a dot product's length is a multiple of this */
    SIFT_LENGTH = 128,
    SIFT_MAX_FEATURES = 128,
};

/* Local features, one for each column. Their squared distances must fit 15 bits. */
typedef struct {
    _Alignas(64) int16_t values[SIFT_LENGTH][SIFT_MAX_FEATURES];
    int16_t squares[SIFT_MAX_FEATURES]; /* of their norms; INT16_MAX in an unused column of zeros */
    int count;
} FeatureColumns;

typedef int16_t LooseInt16 __attribute__((aligned(1), may_alias));

/* A bin that the query has: its mass there, and the bank's words for that bin. */
typedef struct {
    const uint32_t *words;
    uint32_t count;
    float mass;
} Hit;

typedef struct {
    /* Word w of a row holds two masses, whose terms go to low[w] and high[w]. Adds those of words
     * `first` to `end`, and perhaps of the words around them up to a multiple of WORD_SLACK. */
    void (*add_rows)(const Hit *hits, size_t count, size_t first, size_t end, uint32_t *low,
                     uint32_t *high);
    /* A word of a list holds a mass in its high half, and in the low half which sum it goes to. */
    void (*add_lists)(const Hit *hits, size_t count, uint32_t *sums);
    /* The product of the two norms must fit 31 bits. */
    int32_t (*dot)(const LooseInt16 *a, const LooseInt16 *b, size_t length);
    /* For each of `count` features in rows, and each column, the least squared distance to a
     * feature on the other side. */
    void (*match)(const uint8_t *rows, int count, const FeatureColumns *columns,
                  uint16_t *row_nearest, uint16_t column_nearest[SIFT_MAX_FEATURES]);
} MetricLoops;

SIMD_DECLARE(MetricLoops, metric_loops);
