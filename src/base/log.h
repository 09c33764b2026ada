/* One line on standard error for each event. Thread-safe. Text from users cannot break the line. */
#pragma once

#include <syslog.h>

/* `priority` is LOG_ERR, LOG_WARNING or LOG_INFO. Under journald it leads the line, as "<4>";
 * elsewhere the time and the priority's name do. */
void log_line(int priority, const char *format, ...) __attribute__((format(printf, 2, 3)));
