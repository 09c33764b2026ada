/* A thread that takes half of one short job, so that a prediction can use a second processor. */
#pragma once

#include "base/memory.h"

/* For one caller at a time. */
typedef struct Partner Partner;

typedef void HalfJob(void *context, int half);

/* NULL if no thread can be started. */
Partner *partner_create(void);
void partner_free(Partner *partner);
DEFINE_AUTO(Partner, partner_free);

/* Runs halves 0 and 1, and waits. The caller runs both if `partner` is NULL, or has found no free
 * processor by the end of the first. */
void partner_share(Partner *partner, HalfJob *job, void *context);
