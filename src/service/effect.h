/* What a queued batch does to the current version, worked out but not yet committed. */
#pragma once

#include "service/snapshot.h"
#include "store/batches.h"

/* Zero it before use. */
typedef struct {
    Model *model; /* the next version's, or NULL if there is to be none */
    bool rewinds; /* the chain goes back to `base_link`, and then takes `replayed` again */
    int64_t base_link;
    const int64_t *replayed;
    size_t replayed_count;
    Timings timings;
} Effect;

#define AUTO_EFFECT __attribute__((cleanup(effect_clear))) Effect

void effect_clear(Effect *effect);

/* Also fills in the order's batch, with its state and its figures. The cache must be open. */
Status effect_compute(Environment *environment, const Snapshot *parent, Order *order, Arena *arena,
                      Effect *effect, Error *error);
