/* An amount of memory that threads share: each claims what it will need, and waits if others have
 * it. Nothing is allocated here. */
#pragma once

#include "base/error.h"

#include <pthread.h>
#include <stddef.h>

typedef struct {
    const char *setting; /* that gives its size, for messages */
    size_t size, taken;
    pthread_mutex_t lock;
    pthread_cond_t returned;
} Budget;

void budget_init(Budget *budget, const char *setting, size_t size);
void budget_destroy(Budget *budget);

/* One thread's part of a budget. */
typedef struct {
    Budget *budget;
    double patience; /* in seconds; may be INFINITY */
    size_t bytes;
} Claim;

#define AUTO_CLAIM __attribute__((cleanup(claim_return))) Claim

/* Makes the claim `bytes` in all. Fails as STATUS_TOO_LARGE if the budget is smaller, and as
 * STATUS_UNAVAILABLE when patience runs out. A NULL claim is granted anything. */
Status claim_take(Claim *claim, size_t bytes, Error *error);
void claim_return(Claim *claim);
