/* Counts the pixels that fall in each bin of a sparse histogram. The work is mostly in proportion
 * to the pixels, however many bins there are. */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"

/* For one thread at a time. */
typedef struct Tally Tally;

/* The bins that were met, in rising order unless there are over a million. */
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
