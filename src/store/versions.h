/* Versions, the chain of batches in effect, and how long each thing is kept.
 *
 * Each applied batch adds a link to the chain, and a version notes the link that it stands at. A
 * rollback moves the head back to its target's link; a retraction branches from an older link and
 * adds again the batches that it replays. So the chain from the head is always the history of the
 * current model, and a version on that chain is always a sound place to replay from. */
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

typedef struct {
    int64_t link;
    int64_t version; /* the newest that stands here, or -1 */
    int64_t batch;   /* 0 at the root, which has no other field either */
    BatchKind kind;
    const char *robot;
    Time time;
    bool retracted; /* by dropping its vectors, so that it is still a link */
    bool replayable;
} Link;

/* The links in effect, from the root to the head. */
Status chain_load(Database *store, Arena *arena, Link **out, size_t *count, Error *error);
Status chain_move_head(Database *store, int64_t link, Error *error);
/* Puts a batch in effect after the head. */
Status chain_extend(Database *store, int64_t batch, Error *error);
/* Records which batches a retraction took back. */
Status chain_note_retraction(Database *store, const Batch *retraction, Error *error);
/* After the head has moved or a batch was retracted, marks every batch as the chain now has it. */
Status chain_recount(Database *store, Error *error);
