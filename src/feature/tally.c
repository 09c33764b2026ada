#include "feature/tally.h"

/* Up to this many bins each has a counter of its own. More share a hash table. */
enum {
    MOST_DIRECT_BINS = 1 << 20
};

struct Tally {
    uint32_t *counters; /* all 0 between histograms */
    uint32_t *keys;     /* the bin that each counter of a hash table stands for */
    size_t counter_capacity;
    int hash_bits; /* 0 if the counters are direct */
    uint32_t *met, *counts;
    size_t met_count, met_capacity;
};

Tally *tally_create(void) {
    return NEW(Tally, 1);
}

void tally_free(Tally *tally) {
    if (!tally)
        return;
    free(tally->counters);
    free(tally->keys);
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
    tally->met_count = 0;
    if (bins > MOST_DIRECT_BINS) {
        while (((size_t)1 << tally->hash_bits) <= 2 * pixels)
            tally->hash_bits++;
        bins = (size_t)1 << tally->hash_bits;
    }
    reserve(&tally->counters, &tally->keys, &tally->counter_capacity, bins);
    reserve(&tally->met, &tally->counts, &tally->met_capacity, pixels < bins ? pixels : bins);
}

static uint32_t claim_counter(Tally *tally, uint32_t bin) {
    uint32_t counter = bin * 0x9e3779b1U >> (32 - tally->hash_bits);
    while (tally->counters[counter] && tally->keys[counter] != bin)
        counter = (counter + 1) & ((1U << tally->hash_bits) - 1);
    tally->keys[counter] = bin;
    return counter;
}

/* Lists a counter when it is first met. Without the branch, the address of each store would hang
 * on the load before it, which costs far more than the few mispredictions. */
static inline uint32_t *count_one(uint32_t *counters, uint32_t counter, uint32_t *met) {
    if (__builtin_expect(counters[counter]++ == 0, 0))
        *met++ = counter;
    return met;
}

void tally_add(Tally *tally, const uint32_t *bins, int count) {
    uint32_t *counters = tally->counters, *met = tally->met + tally->met_count;
    /* Neighbours often share a bin and would wait for each other, so four runs take turns. */
    int run = tally->hash_bits ? 0 : count / 4;
    for (int i = 0; i < run; i++)
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            met = count_one(counters, bins[k * run + i], met);
    for (int i = 4 * run; i < count; i++)
        met = count_one(counters, tally->hash_bits ? claim_counter(tally, bins[i]) : bins[i], met);
    tally->met_count = met - tally->met;
}

Counts tally_end(Tally *tally) {
    for (size_t i = 0; i < tally->met_count; i++) {
        uint32_t counter = tally->met[i];
        tally->counts[i] = tally->counters[counter];
        tally->counters[counter] = 0;
        if (tally->hash_bits)
            tally->met[i] = tally->keys[counter];
    }
    return (Counts){tally->met, tally->counts, tally->met_count};
}

Counts tally_dense(Tally *tally, size_t bins) {
    reserve(&tally->met, &tally->counts, &tally->met_capacity, bins);
    for (size_t i = 0; i < bins; i++)
        tally->met[i] = i;
    return (Counts){tally->met, tally->counts, bins};
}
