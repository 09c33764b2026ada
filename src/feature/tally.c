#include "feature/tally.h"

#include <string.h>
#include <sys/param.h>

enum {
    GROUP = 8 /* counters that share a mark */
};

/* Few counters are used. Listing each as it is first met would take a branch that waits for memory
 * and cannot be predicted, so counting only marks their groups, which are searched at the end. */
struct Tally {
    uint32_t *counters; /* all 0 between histograms, as are the marks */
    uint32_t *keys;     /* the bin that each counter of a hash table stands for */
    uint8_t *marks;
    size_t groups, counter_capacity;
    int hash_bits; /* 0 if the counters are direct */
    uint32_t *met, *counts;
    size_t met_capacity;
};

Tally *tally_create(void) {
    return NEW(Tally, 1);
}

void tally_free(Tally *tally) {
    if (!tally)
        return;
    free(tally->counters);
    free(tally->keys);
    free(tally->marks);
    free(tally->met);
    free(tally->counts);
    free(tally);
}

static void reserve(uint32_t **first, uint32_t **second, size_t *capacity, size_t size) {
    if (size <= *capacity)
        return;
    free(*first);
    free(*second);
    *first = NEW(uint32_t, size);
    *second = NEW(uint32_t, size);
    *capacity = size;
}

void tally_begin(Tally *tally, uint64_t bins, size_t pixels) {
    tally->hash_bits = 0;
    if (bins > TALLY_MOST_DIRECT_BINS) {
        while (((size_t)1 << tally->hash_bits) <= 2 * pixels)
            tally->hash_bits++;
        bins = (size_t)1 << tally->hash_bits;
    }
    tally->groups = howmany(bins, GROUP);
    if (tally->groups * GROUP > tally->counter_capacity) {
        free(tally->marks);
        tally->marks = NEW(uint8_t, tally->groups);
    }
    reserve(&tally->counters, &tally->keys, &tally->counter_capacity, tally->groups * GROUP);
    reserve(&tally->met, &tally->counts, &tally->met_capacity, MIN(pixels, bins) + 1);
}

static uint32_t claim_counter(Tally *tally, uint32_t bin) {
    uint32_t counter = bin * 0x9e3779b1U >> (32 - tally->hash_bits);
    while (tally->counters[counter] && tally->keys[counter] != bin)
        counter = (counter + 1) & ((1U << tally->hash_bits) - 1);
    tally->keys[counter] = bin;
    return counter;
}

static inline void count_one(uint32_t *counters, uint8_t *marks, uint32_t counter) {
    counters[counter]++;
    marks[counter / GROUP] = 1;
}

void tally_add(Tally *tally, const uint32_t *bins, int count) {
    uint32_t *counters = tally->counters;
    uint8_t *marks = tally->marks;
    /* Neighbours often share a bin and would wait for each other, so four runs take turns. */
    int run = tally->hash_bits ? 0 : count / 4;
    for (int i = 0; i < run; i++)
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            count_one(counters, marks, bins[k * run + i]);
    for (int i = 4 * run; i < count; i++)
        count_one(counters, marks, tally->hash_bits ? claim_counter(tally, bins[i]) : bins[i]);
}

Counts tally_end(Tally *tally) {
    Counts found = {tally->met, tally->counts, 0};
    uint8_t *end = tally->marks + tally->groups;
    for (uint8_t *mark = tally->marks; (mark = memchr(mark, 1, end - mark)); *mark++ = 0) {
        size_t first = (mark - tally->marks) * GROUP;
#pragma GCC unroll 8
        for (size_t counter = first; counter < first + GROUP; counter++) {
            uint32_t count = tally->counters[counter];
            tally->met[found.size] = counter;
            tally->counts[found.size] = count;
            found.size += count != 0;
        }
        memset(tally->counters + first, 0, GROUP * sizeof *tally->counters);
    }
    for (size_t i = 0; tally->hash_bits && i < found.size; i++)
        tally->met[i] = tally->keys[tally->met[i]];
    return found;
}

Counts tally_dense(Tally *tally, size_t bins) {
    reserve(&tally->met, &tally->counts, &tally->met_capacity, bins);
    for (size_t i = 0; i < bins; i++)
        tally->met[i] = i;
    return (Counts){tally->met, tally->counts, bins};
}

Counts counts_add(Counts a, Counts b, Counts sum) {
    /* Which comes next cannot be predicted, so there is no branch on it. */
    for (size_t i = 0, j = 0; i < a.size || j < b.size; sum.size++) {
        uint32_t left = i < a.size ? a.bins[i] : UINT32_MAX;
        uint32_t right = j < b.size ? b.bins[j] : UINT32_MAX;
        uint32_t from_a = left <= right, from_b = right <= left;
        sum.bins[sum.size] = MIN(left, right);
        sum.counts[sum.size] = from_a * a.counts[i] + from_b * b.counts[j];
        i += from_a;
        j += from_b;
    }
    return sum;
}
