#include "base/log.h"

#include "base/clock.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The variable is also inherited by programs whose output goes elsewhere, as in a terminal. */
static bool writes_to_journal(void) {
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat stream;
    if (!journal || fstat(STDERR_FILENO, &stream))
        return false;
    char own[48];
    snprintf(own, sizeof own, "%llu:%llu", (unsigned long long)stream.st_dev,
             (unsigned long long)stream.st_ino);
    return text_equal(own, journal);
}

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
    if (writes_to_journal())
        fprintf(stderr, "<%d>%s\n", priority, line);
    else
        fprintf(stderr, "%s %s %s\n", time_format(time_now(), now), level, line);
}
