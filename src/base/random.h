/* A seeded generator for simulations and tests; not for secrets. */
#pragma once

#include <stdint.h>

/* Any value is a good seed. */
typedef struct {
    uint64_t state;
} Random;

/* Knuth's 64-bit linear congruence, with its high bits mixed into the low. */
static inline uint32_t random_next(Random *random) {
    uint64_t bits = random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(((bits ^ bits >> 29) * 0x9e3779b97f4a7c15U) >> 32);
}

static inline uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)((uint64_t)random_next(random) * limit >> 32);
}

static inline double random_between(Random *random, double low, double high) {
    return low + (high - low) * (random_next(random) * 0x1p-32);
}
