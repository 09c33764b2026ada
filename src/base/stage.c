#include "base/stage.h"

#include "base/clock.h"

const char *stage_name(Stage stage) {
    static const char *const names[STAGE_COUNT] = {"decode",    "describe", "thumbnail",
                                                   "distances", "decide",   "solve",
                                                   "reduce",    "store",    "publish"};
    return names[stage];
}

double timings_lap(Timings *timings, Stage stage, double since) {
    double now = clock_seconds();
    if (timings)
        timings->seconds[stage] += now - since;
    return now;
}

void timings_add(Timings *total, const Timings *part) {
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        total->seconds[stage] += part->seconds[stage];
}
