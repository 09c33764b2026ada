/* Worker threads for teaching. They run at a low priority, so that predictions come first,
 * and serve their callers in turn, so that a long job holds up no short one. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Pool Pool;

/* `worker` is below pool_size(), and no two tasks of one pool run with the same one at once. */
typedef Status PoolTask(void *context, size_t index, int worker, Error *error);

/* 0 threads means one for each processor that the process may use. */
Pool *pool_create(int threads);
void pool_free(Pool *pool);
DEFINE_AUTO(Pool, pool_free);

int pool_size(const Pool *pool);

/* Runs `task` for each index below `count`, and waits. Fails as the lowest failing index did;
 * later ones may not have run. Thread-safe, but a task must not call it on its own pool.
 * A NULL pool has one worker: the calling thread. */
Status pool_run(Pool *pool, size_t count, PoolTask *task, void *context, Error *error);

/* Says that urgent work, such as a prediction, has come. For a few milliseconds one of several
 * workers takes no task, which leaves a processor free, and the others pause between tasks. */
void pool_note_urgent_work(Pool *pool);

/* The same pause, for each turn of a long loop outside the pool. `*last_pause` starts as 0. */
void pool_give_way(Pool *pool, double *last_pause);

/* Whether a task, or a turn of such a loop, has just been done, so that more will likely follow. */
bool pool_is_busy(const Pool *pool);

/* Gives the calling thread the workers' priority, for good. */
void pool_lower_priority(void);
