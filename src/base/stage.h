/* Time spent in each stage of the work, for the metrics and the benchmark. */
#pragma once

typedef enum {
    STAGE_DECODE,
    STAGE_DESCRIBE,
    STAGE_THUMBNAIL,
    STAGE_DISTANCES,
    STAGE_DECIDE,
    STAGE_SOLVE,
    STAGE_REDUCE,
    STAGE_STORE,
    STAGE_PUBLISH,
    STAGE_COUNT,
} Stage;

typedef struct {
    double seconds[STAGE_COUNT];
} Timings;

const char *stage_name(Stage stage);

/* Counts the time from `since`, a reading of clock_seconds(), towards `stage`, and returns the
 * present reading for the next stage. `timings` may be NULL. */
double timings_lap(Timings *timings, Stage stage, double since);
void timings_add(Timings *total, const Timings *part);
