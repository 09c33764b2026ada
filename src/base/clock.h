/* Clocks, and times as text. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <time.h>

/* Microseconds since 1970 in UTC. */
typedef int64_t Time;
#define TIME_NONE INT64_MIN
#define TIME_SECOND INT64_C(1000000)
enum {
    TIME_TEXT_SIZE = 40
};

Time time_now(void);

/* Reads RFC 3339 or Unix seconds. A time without a zone is ambiguous, and is refused. */
Status time_parse(const char *text, Time *out, Error *error);
Status time_from_seconds(double seconds, Time *out, Error *error);

/* Writes RFC 3339 in UTC, with a fraction only where there is one. Returns `out`. */
char *time_format(Time time, char out[TIME_TEXT_SIZE]);

/* Seconds on a clock that never steps, for durations. */
double clock_seconds(void);

/* An absolute time on CLOCK_MONOTONIC, `seconds` from now. */
struct timespec deadline_after(double seconds);
