#include "base/cpu.h"

#include "base/text.h"

#include <pthread.h>
#include <stdlib.h>

CpuSet cpu_widest(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return CPU_AVX512;
    if (__builtin_cpu_supports("avx2"))
        return CPU_AVX2;
#endif
    return CPU_BASELINE;
}

static CpuSet chosen;

static void choose(void) {
    while (chosen < cpu_widest() && !text_equal(getenv("TOPOS_CPU"), cpu_name(chosen)))
        chosen++;
}

CpuSet cpu_chosen(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return chosen;
}

const char *cpu_name(CpuSet set) {
    static const char *const names[CPU_SET_COUNT] = {"baseline", "avx2", "avx512"};
    return names[set];
}
