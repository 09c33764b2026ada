/* What the learner keeps of an environment from one step to the next: its frames as read from the
 * store, and the distances between them. All of it is disposable.
 * Calls between cache_open() and cache_close() are for the one thread that opened it. */
#pragma once

#include "learn/model.h"
#include "service/internal.h"
#include "store/frames.h"

Cache *cache_create(Environment *environment);
void cache_free(Cache *cache);

void cache_open(Cache *cache);
void cache_close(Cache *cache);

Distances *cache_distances(Cache *cache);

/* Frames last until the cache is trimmed or emptied. */
Status cache_get(Cache *cache, FrameId id, const StoredFrame **out, Error *error);
/* A batch's frames in order, erased ones too. */
Status cache_get_batch(Cache *cache, int64_t batch, Arena *arena, const StoredFrame ***out,
                       size_t *count, Error *error);

/* Keeps only the frames that `model` holds. */
void cache_trim(Cache *cache, const Model *model);
void cache_empty(Cache *cache);

/* These two may be called by any thread. */
/* When it was last closed, on clock_seconds(), or 0 if it is empty. */
double cache_used_at(const Cache *cache);
/* Empties it unless it is open, and says whether it did. */
bool cache_evict(Cache *cache);
