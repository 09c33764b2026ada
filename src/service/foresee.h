/* What a correction, erasure, rollback or retraction would do to a version, found without
 * learning. It is the whole of a dry run, and the first half of a real one. */
#pragma once

#include "service/snapshot.h"
#include "store/batches.h"

/* Where a rollback or a replay starts from, and what it then applies again. */
typedef struct {
    int64_t version; /* or -1, to start from the current model */
    int64_t *batches;
    size_t batch_count;
} Replay;

/* Fails if the order makes no sense for `current`. Otherwise fills in its batch: the vectors that
 * it touches, what it retracts and how, and its detail. An erasure's match gets the ids of all
 * that it erases. */
Status foresee(Environment *environment, const Snapshot *current, Order *order, Arena *arena,
               Replay *replay, Error *error);
