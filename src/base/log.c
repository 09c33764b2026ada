#include "base/log.h"

#include "base/clock.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void log_line(int priority, const char *format, ...) {
    char line[1024], now[TIME_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_make_printable(line);

    const char *level = priority <= LOG_ERR       ? "error"
                        : priority == LOG_WARNING ? "warning"
                                                  : "info";
    if (getenv("JOURNAL_STREAM"))
        fprintf(stderr, "<%d>%s\n", priority, line);
    else
        fprintf(stderr, "%s %s %s\n", time_format(time_now(), now), level, line);
}
