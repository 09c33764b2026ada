#include "base/lock.h"

#include "base/clock.h"

#include <errno.h>

bool semaphore_take(sem_t *semaphore, double seconds) {
    if (!sem_trywait(semaphore))
        return true;
    struct timespec deadline = deadline_after(seconds);
    while (sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline))
        if (errno != EINTR)
            return false;
    return true;
}
