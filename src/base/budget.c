#include "base/budget.h"

#include "base/clock.h"
#include "base/lock.h"

#include <math.h>

#define LONGEST_WAIT 1e9 /* seconds */

void budget_init(Budget *budget, const char *setting, size_t size) {
    *budget = (Budget){setting, size, 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
}

void budget_destroy(Budget *budget) {
    pthread_cond_destroy(&budget->returned);
    pthread_mutex_destroy(&budget->lock);
}

Status claim_take(Claim *claim, size_t bytes, Error *error) {
    if (!claim)
        return STATUS_OK;
    Budget *budget = claim->budget;
    if (bytes > budget->size)
        return error_set(error, STATUS_TOO_LARGE, "it needs %zu MB of memory, and %s is %zu",
                         (bytes >> 20) + 1, budget->setting, budget->size >> 20);
    claim_return(claim); /* one that waited while it held some could wait for ever */
    struct timespec deadline = deadline_after(fmin(claim->patience, LONGEST_WAIT));
    LOCK(&budget->lock);
    while (budget->taken + bytes > budget->size &&
           !pthread_cond_clockwait(&budget->returned, &budget->lock, CLOCK_MONOTONIC, &deadline))
        ;
    claim->bytes = budget->taken + bytes <= budget->size ? bytes : 0;
    budget->taken += claim->bytes;
    if (claim->bytes < bytes)
        return error_set(error, STATUS_UNAVAILABLE,
                         "other work has used up the server's %s; try again shortly",
                         budget->setting);
    return STATUS_OK;
}

void claim_return(Claim *claim) {
    if (!claim->bytes)
        return;
    Budget *budget = claim->budget;
    LOCK(&budget->lock);
    budget->taken -= claim->bytes;
    pthread_cond_broadcast(&budget->returned);
    claim->bytes = 0;
}
