/* The parts of the check of the vector loops. See loops.c. */
#pragma once

#include "base/cpu.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* After the instruction sets: the loops at AVX-512's width, in baseline instructions. */
#define SET_WIDE CPU_SET_COUNT
#define LOOPS_PICK(name, set) ((set) == SET_WIDE ? &name##_wide : SIMD_PICK(name, set))

/* FNV-1a, to compare results between instruction sets and machines. */
static inline void digest_add(uint64_t *digest, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        *digest = (*digest ^ ((const uint8_t *)data)[i]) * 0x100000001b3U;
}

/* Runs loops on seeded input and adds their results to `digest`. Returns the name of one that
 * disagrees with its reference, or NULL. */
typedef const char *LoopCheck(CpuSet set, uint64_t *digest);

LoopCheck check_filters, check_cues, check_image_loops, check_metric_loops;
