#include "base/clock.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* The year 5138. Milliseconds given for seconds lie beyond it, and so are caught. */
#define LATEST_SECONDS 1e11

Time time_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * TIME_SECOND + now.tv_nsec / 1000;
}

Status time_from_seconds(double seconds, Time *out, Error *error) {
    if (!(seconds >= 0 && seconds < LATEST_SECONDS))
        return error_set(error, STATUS_INVALID,
                         "%.16g is not a time in seconds since 1970; if it counts milliseconds or "
                         "nanoseconds, divide it",
                         seconds);
    *out = llround(seconds * TIME_SECOND);
    return STATUS_OK;
}

Status time_parse(const char *text, Time *out, Error *error) {
    double seconds;
    if (text_to_number(text, &seconds))
        return time_from_seconds(seconds, out, error);

    struct tm fields = {0}, zone = {0};
    const char *at = strptime(text, "%Y-%m-%d", &fields);
    at = at && *at && strchr("Tt ", *at) ? strptime(at + 1, "%H:%M:%S", &fields) : NULL;
    Time fraction = 0;
    if (at && (*at == '.' || *at == ','))
        for (Time unit = TIME_SECOND / 10; isdigit((unsigned char)*++at); unit /= 10)
            fraction += (*at - '0') * unit;
    if (at && !*at)
        return error_set(error, STATUS_INVALID,
                         "the time \"%s\" has no zone; end it with Z for UTC, or an offset such "
                         "as +01:00",
                         text);
    if (at)
        at = *at == 'z' ? at + 1 : strptime(at, "%z", &zone);

    /* timegm() moves 30 February into March, which is how such a date is found. */
    int day = fields.tm_mday;
    fraction += fields.tm_sec * TIME_SECOND;
    fields.tm_sec = 0;
    time_t minute = timegm(&fields);
    if (!at || *at || fields.tm_mday != day || minute < 0)
        return error_set(error, STATUS_INVALID,
                         "\"%s\" is not a time; write it as 2027-01-02T10:00:00Z, or in seconds "
                         "since 1970",
                         text);
    *out = (minute - zone.tm_gmtoff) * TIME_SECOND + fraction;
    return STATUS_OK;
}

char *time_format(Time time, char out[TIME_TEXT_SIZE]) {
    int fraction = (int)((time % TIME_SECOND + TIME_SECOND) % TIME_SECOND);
    time_t seconds = time / TIME_SECOND - (time % TIME_SECOND < 0);
    struct tm fields;
    size_t length = strftime(out, TIME_TEXT_SIZE, "%FT%T", gmtime_r(&seconds, &fields));
    snprintf(out + length, TIME_TEXT_SIZE - length, fraction ? ".%06dZ" : "Z", fraction);
    return out;
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

struct timespec deadline_after(double seconds) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t nanoseconds = now.tv_nsec + (int64_t)(seconds * 1e9);
    return (struct timespec){now.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}
