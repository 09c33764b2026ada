/* The stored form of histograms. A descriptor is one of them for each cue, end to end.
 *
 * Masses are scaled to sum to HISTOGRAM_TOTAL and rounded to 16 bits, and bins that round to 0 are
 * left out. The record is a 32-bit count, a 32-bit width, that many rising bin numbers of `width`
 * bytes each (2 if all fit, else 4), and their masses. */
#pragma once

#include "base/bytes.h"

#include <string.h>

enum {
    HISTOGRAM_TOTAL = 65535
};

/* A view of a stored histogram, which may lie at any address. */
typedef struct {
    uint32_t count, width;
    const uint8_t *bins, *masses;
} Histogram;

/* Appends the histogram whose bin bins[i] has masses[i]. The masses are not negative, and are at
 * any scale. The bins are distinct and in any order, though rising ones are quicker. */
void histogram_append(Buffer *descriptor, const uint32_t *bins, const uint32_t *masses,
                      size_t count);

/* Checks an untrusted descriptor of `cues` histograms, where cue c has bin_counts[c] bins. */
Status histogram_check(Bytes descriptor, const uint64_t *bin_counts, int cues, Error *error);

/* The histogram of one cue, in a descriptor that would pass the check. */
Histogram histogram_of(Bytes descriptor, int cue);

static inline uint32_t histogram_bin(const Histogram *histogram, size_t i) {
    uint32_t bin; /* masses follow the bins, so even the last narrow one can be read wide */
    memcpy(&bin, histogram->bins + i * histogram->width, sizeof bin);
    return histogram->width == sizeof bin ? bin : bin & UINT16_MAX;
}

static inline uint16_t histogram_mass(const Histogram *histogram, size_t i) {
    uint16_t mass;
    memcpy(&mass, histogram->masses + i * sizeof mass, sizeof mass);
    return mass;
}
