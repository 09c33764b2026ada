/* Which instruction set the hot loops use. All of them give the same bits. */
#pragma once

typedef enum {
    CPU_BASELINE, /* SSE2 on x86-64, NEON on 64-bit ARM */
    CPU_AVX2,
    CPU_AVX512,
    CPU_SET_COUNT,
} CpuSet;

/* The widest set that this processor runs; it runs every earlier one too. */
CpuSet cpu_widest(void);

/* The set in use: the widest, or a narrower one named by $TOPOS_CPU. Chosen once; thread-safe. */
CpuSet cpu_chosen(void);

const char *cpu_name(CpuSet set);

/* Declares, and picks among, the tables of loops that simd.h has a source file define. */
#ifdef __x86_64__
#define SIMD_DECLARE(Type, name) extern const Type name##_baseline, name##_avx2, name##_avx512
#define SIMD_PICK(name, set) \
    ((set) == CPU_AVX512 ? &name##_avx512 : (set) == CPU_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define SIMD_DECLARE(Type, name) extern const Type name##_baseline
#define SIMD_PICK(name, set) ((void)(set), &name##_baseline)
#endif
