/* One version with all that a prediction needs. Immutable, so any thread may use it while it holds
 * a reference to the environment. */
#pragma once

#include "feature/bank.h"
#include "learn/model.h"
#include "service/internal.h"
#include "service/vectors.h"

struct Snapshot {
    _Atomic int references;
    int64_t version;
    Model *model;
    const ModelView *view;
    Bank *bank;
    Vector *vectors; /* in the model's order */
    Arena arena;
};

/* The environment's cache must be open. `pool` may be NULL. */
Status snapshot_create(Environment *environment, Model *model, int64_t version, Pool *pool,
                       Snapshot **out, Error *error);
Snapshot *snapshot_current(Environment *environment);
void snapshot_release(Snapshot *snapshot);
DEFINE_AUTO(Snapshot, snapshot_release);

/* A copy of a vector that outlasts its snapshot. */
Vector vector_copy(const Environment *environment, const Vector *vector, Arena *arena);
