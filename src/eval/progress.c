#include "eval/progress.h"

#include "base/clock.h"

#include <stdio.h>
#include <unistd.h>

void progress_begin(Progress *progress, const char *title, size_t total) {
    progress->title = title;
    progress->total = total;
    progress->done = 0;
    progress->shown = progress->started = clock_seconds();
}

void progress_advance(Progress *progress, size_t count) {
    size_t done = atomic_fetch_add(&progress->done, count) + count;
    double now = clock_seconds(), shown = progress->shown;
    if (progress->quiet || (done < progress->total && now - shown < 0.1))
        return;
    bool terminal = isatty(STDERR_FILENO), ended = done == progress->total;
    if (!ended && ((!terminal && now - shown < 10) ||
                   !atomic_compare_exchange_strong(&progress->shown, &shown, now)))
        return;
    fprintf(stderr, "%s%s: %zu of %zu, %.1f s%s", terminal ? "\r\033[K" : "", progress->title, done,
            progress->total, now - progress->started, ended || !terminal ? "\n" : "");
}
