#include "service/threads.h"

#include <errno.h>
#include <stdint.h>
#include <time.h>

struct timespec deadline_after(double seconds) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t nanoseconds = now.tv_nsec + (int64_t)(seconds * 1e9);
    return (struct timespec){now.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

bool semaphore_take(sem_t *semaphore, double seconds) {
    if (!sem_trywait(semaphore))
        return true;
    struct timespec deadline = deadline_after(seconds);
    while (sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline))
        if (errno != EINTR)
            return false;
    return true;
}
