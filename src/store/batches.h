/* The history of batches, whose queued rows are the queue. */
#pragma once

#include "store/change.h"
#include "store/database.h"

/* The index of a word in batch_kinds or batch_states. */
int word_index(const char *const *words, const char *word);

/* Adds a queued batch, and sets its id. */
Status batches_add(Database *store, Batch *batch, const Change *change, Error *error);

/* Notes the size of a teaching batch's frames, once they are in it. It keeps them until a sweep. */
Status batches_weigh(Database *store, int64_t id, Error *error);

/* Writes what became of a batch. */
Status batches_save(Database *store, const Batch *batch, Error *error);

/* Removes a queued batch that was never acknowledged, with its frames. */
Status batches_remove(Database *store, int64_t id, Error *error);

Status batches_get(Database *store, int64_t id, Arena *arena, Batch *out, Error *error);
Status batches_list(Database *store, const BatchFilter *filter, Page page, Arena *arena,
                    Batch **out, size_t *count, Error *error);

Status batches_list_queued(Database *store, Arena *arena, Batch **out, size_t *count, Error *error);

/* A batch with all that is needed to apply it. */
typedef struct {
    Batch batch;
    Change change;
    bool approved;
    int64_t strikes;
    int64_t bytes; /* of its frames, or -1 if they are not all kept */
} Order;

Status batches_get_order(Database *store, int64_t id, Arena *arena, Order *out, Error *error);

/* Marks a batch as running, until it is saved or paused. */
Status batches_start(Database *store, int64_t id, Error *error);
/* Adds strikes to whichever batch is running, which then is not. */
Status batches_pause(Database *store, int64_t strikes, Error *error);

/* Queues a held or failed batch again. */
Status batches_approve(Database *store, int64_t id, Error *error);

/* How many batches are held: in all, and of one robot. */
Status batches_count_held(Database *store, const char *robot, int64_t *all, int64_t *own,
                          Error *error);
