/* How far a long job has got, on standard error: one line that is rewritten on a terminal, and
 * elsewhere a line every few seconds. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *title;
    size_t total;
    bool quiet;
    double started;
    atomic_size_t done;
    _Atomic double shown;
} Progress;

/* `title` must last until the job ends. Keeps `quiet` as it is. */
void progress_begin(Progress *progress, const char *title, size_t total);

/* Thread-safe. The line ends when the total is reached. */
void progress_advance(Progress *progress, size_t count);
