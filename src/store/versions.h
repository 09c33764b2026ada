/* Versions, and how long they and their frames are kept. */
#pragma once

#include "learn/model.h"
#include "store/database.h"
#include "store/records.h"

/* Makes `model` the current version. `batch` is 0 for the first. */
Status versions_add(Database *store, const Model *model, int64_t batch, Error *error);

/* `*link` is where it stands in the chain; `link` may be NULL. */
Status versions_load(Database *store, int64_t number, Cues cues, Model **out, int64_t *link,
                     Error *error);
Status versions_list(Database *store, Page page, Arena *arena, Version **out, size_t *count,
                     Error *error);
Status versions_pin(Database *store, int64_t number, bool pinned, Version *out, Error *error);

/* The newest kept version that was made by `time`. */
Status versions_find_by_time(Database *store, Time time, int64_t *number, Error *error);

/* The frames that the store holds for a version, in order. */
Status versions_held_frames(Database *store, int64_t number, Arena *arena, FrameId **out,
                            size_t *count, Error *error);

/* Deletes the versions and frames that nothing needs. Besides what versions list, the frames of
 * the newest batches are kept for replay, up to `replay_bytes`. */
Status versions_sweep(Database *store, int64_t replay_bytes, Error *error);
