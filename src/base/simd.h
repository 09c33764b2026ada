/* Vector types for hot loops. Only files named *_simd.c include this.
 *
 * Such a file is compiled once for each instruction set, with the compiler's generic vectors at
 * that set's width, and defines one table of functions named with SIMD_TABLE. Callers choose a
 * table with SIMD_PICK from cpu.h. A result must not depend on the width: sum across lanes only
 * in integers, and use no approximate instruction. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef SIMD_SET
#define SIMD_SET baseline
#endif
#ifndef SIMD_BYTES
#define SIMD_BYTES 16
#endif

#define SIMD_PASTE(name, set) name##_##set
#define SIMD_EXPAND(name, set) SIMD_PASTE(name, set)
#define SIMD_TABLE(name) SIMD_EXPAND(name, SIMD_SET)
#define SIMD_INLINE __attribute__((always_inline, unused)) static inline

enum {
    LANES = SIMD_BYTES / 4
};

/* These may lie at any address, and alias anything. */
#define SIMD_VECTOR(bytes) __attribute__((vector_size(bytes), aligned(1), may_alias))
typedef float Floats SIMD_VECTOR(SIMD_BYTES);
typedef int32_t Ints SIMD_VECTOR(SIMD_BYTES);

SIMD_INLINE Floats floats_load(const float *from) {
    return *(const Floats *)from;
}

SIMD_INLINE void floats_store(float *to, Floats values) {
    *(Floats *)to = values;
}

/* Lanes of `yes` where the comparison `mask` held, and of `no` elsewhere. */
SIMD_INLINE Floats floats_select(Ints mask, Floats yes, Floats no) {
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}
