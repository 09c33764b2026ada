/* Each environment's queue of batches, and the learners that take turns at the queues.
 *
 * The queue is the store's queued rows; a Job is one's stand-in in memory. A batch whose sender
 * waits is provisional: nothing has been acknowledged, so it is stored without a sync of its own,
 * and if it cannot be applied its sender is told and it is removed. Any other batch stays queued
 * for as long as the store fails, and is passed over only after three failures of its own. */
#pragma once

#include "service/internal.h"
#include "store/change.h"

void job_release(Job *job);
DEFINE_AUTO(Job, job_release);

/* Writes what else belongs to a batch, in the transaction that adds it. */
typedef Status BatchFiller(void *context, Database *store, const Batch *batch, Error *error);

typedef struct {
    Batch *batch; /* gets its id, state and time */
    const Change *change;
    bool provisional;
    BatchFiller *fill; /* optional */
    void *context;
} Submission;

/* For the next four the store's lock must be held. A job that they give must be released. */

/* Fails unless the environment can take one more batch, of so many frames, from this robot. */
Status queue_admit(Environment *environment, const char *robot, int64_t frames, Error *error);
Status queue_submit(Environment *environment, const Submission *submission, Job **out,
                    Error *error);
/* Queues a batch whose row has just been marked as queued. */
Job *queue_push(Environment *environment, const Batch *batch, bool provisional);
/* The job of a batch that is being asked for again, which is then no longer provisional; NULL if
 * the batch has left the queue. If its sender was told that it failed, it is removed, and `*id`
 * becomes 0. */
Status queue_rejoin(Environment *environment, int64_t *id, Job **out, Error *error);

/* Waits until the job is done, the store fails or the daemon stops. Succeeds if the batch is then
 * either applied or safely queued. `timings` may be NULL. */
Status queue_wait(Environment *environment, Job *job, Timings *timings, Error *error);
/* The same, for whatever is queued now, and whatever becomes of it. */
void queue_drain(Environment *environment);

/* Admits, submits and waits for a change that brings no frames. */
Status queue_perform(Environment *environment, BatchKind kind, const Change *change, Arena *arena,
                     Batch *out, Error *error);

/* Resumes the queue of a store that has just been opened. */
Status queue_recover(Environment *environment, Error *error);
/* Tries a stalled queue again. */
void queue_retry(Environment *environment);
/* Fails every job, for an environment that is being retired. */
void queue_drop(Environment *environment, const Error *reason);

/* A learner's thread; its argument is the service. It returns once the service is stopping. */
void *queue_learn(void *argument);
