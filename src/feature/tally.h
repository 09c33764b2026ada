/* Counts the pixels that fall in each bin of a sparse histogram. The work is mostly in proportion
 * to the pixels, however many bins there are. */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"

/* Up to this many bins each has a counter; more share a hash table. */
enum {
    TALLY_MOST_DIRECT_BINS = 1 << 20
};

/* For one thread at a time. */
typedef struct Tally Tally;

/* The bins that were met, in rising order if their counters were direct. */
typedef struct {
    uint32_t *bins, *counts;
    size_t size;
} Counts;

Tally *tally_create(void);
void tally_free(Tally *tally);
DEFINE_AUTO(Tally, tally_free);

/* Starts a histogram of at most 2^32 `bins`, to which at most `pixels` will be added. */
void tally_begin(Tally *tally, uint64_t bins, size_t pixels);
void tally_add(Tally *tally, const uint32_t *bins, int count);

/* The result is the tally's, and the caller may change it, until the next tally_begin(). */
Counts tally_end(Tally *tally);

/* The same for a histogram that is not counted: bins 0 to `bins` - 1, for the caller to fill. */
Counts tally_dense(Tally *tally, size_t bins);

/* Adds two results of tally_end() that are in rising order. `sum` is empty, with room for both. */
Counts counts_add(Counts a, Counts b, Counts sum);
