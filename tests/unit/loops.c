/* Shows that the vector loops give the same bits at every width, and prints a digest of those bits.
 * It needs only the C library, so that tests/bench/neon can cross-compile it. */
#include "loops.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    LoopCheck *run;
} checks[] = {
    {"filters", check_filters},
    {"cues", check_cues},
    {"image", check_image_loops},
    {"metrics", check_metric_loops},
};

static bool passes(const char *name, LoopCheck *run) {
    uint64_t expected = 0;
    for (CpuSet set = CPU_BASELINE; set <= SET_WIDE; set++) {
        if (set > cpu_widest() && set != SET_WIDE)
            continue;
        uint64_t digest = 0xcbf29ce484222325U;
        const char *wrong = run(set, &digest);
        if (set == CPU_BASELINE)
            expected = digest;
        if (wrong || digest != expected) {
            fprintf(stderr, "%s: %s on %s differs from %s\n", name, wrong ? wrong : "a result",
                    set == SET_WIDE ? "wide vectors" : cpu_name(set),
                    wrong ? "its reference" : "the baseline's");
            return false;
        }
    }
    printf("%-8s %016" PRIx64 "\n", name, expected);
    return true;
}

int main(void) {
    bool passed = true;
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
        passed &= passes(checks[i].name, checks[i].run);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
