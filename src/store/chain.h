/* The chain of batches in effect.
 *
 * Each applied batch adds a link to the chain, and a version notes the link that it stands at. A
 * rollback moves the head back to its target's link; a retraction branches from an older link and
 * adds again the batches that it replays. So the chain from the head is always the history of the
 * current model, and a version on that chain is always a sound place to replay from. */
#pragma once

#include "store/database.h"
#include "store/records.h"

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
