#include "service/queue.h"

#include "base/text.h"
#include "service/history.h"
#include "service/snapshot.h"
#include "service/step.h"
#include "store/batches.h"

#include <inttypes.h>

enum {
    MAX_QUEUED_FRAMES = 100000
};

/* Under the service's queue_lock. */
struct Job {
    _Atomic int references;
    int64_t id, frames;
    char *robot;
    bool provisional, running, done;
    bool abandoned; /* its sender was told that it failed, so it is only to be removed */
    Error error;
    Timings timings;
    TAILQ_ENTRY(Job) link;
};

static Job *job_retain(Job *job) {
    if (job)
        job->references++;
    return job;
}

void job_release(Job *job) {
    if (--job->references)
        return;
    free(job->robot);
    free(job);
}

typedef struct {
    int64_t batches, frames, own_batches, own_frames;
} Load;

static Load measure_load(Environment *environment, const char *robot) {
    LOCK(&environment->service->queue_lock);
    Load load = {0};
    for (Job *job = TAILQ_FIRST(&environment->jobs); job; job = TAILQ_NEXT(job, link)) {
        bool own = text_equal(job->robot, robot);
        load.batches++;
        load.frames += job->frames;
        load.own_batches += own;
        load.own_frames += own ? job->frames : 0;
    }
    return load;
}

static Status check_memory(Environment *environment, int64_t frames, int64_t queued, Error *error) {
    AUTO(Snapshot) *snapshot = snapshot_current(environment);
    TRY(step_check_fit(environment, snapshot->model, frames, error));
    if (step_check_fit(environment, snapshot->model, frames + queued, error))
        return error_set(error, STATUS_BUSY,
                         "with what is queued, learning this might not fit in memory; try again "
                         "once the queue is shorter");
    return STATUS_OK;
}

static Status check_held(Environment *environment, const char *robot, Error *error) {
    int64_t all, own, limit = environment->service->config.max_queued_batches;
    TRY(batches_count_held(environment->store, robot, &all, &own, error));
    if (all >= limit || 2 * own >= limit)
        return error_set(error, STATUS_BUSY,
                         "%" PRId64 " batches are held; approve or reject some, and try again",
                         all);
    return STATUS_OK;
}

Status queue_admit(Environment *environment, const char *robot, int64_t frames, Error *error) {
    TRY(environment_check_writable(environment, error));
    int64_t limit = environment->service->config.max_queued_batches;
    Load load = measure_load(environment, robot);
    if (load.batches >= limit || (load.frames && load.frames + frames > MAX_QUEUED_FRAMES))
        return error_set(error, STATUS_UNAVAILABLE,
                         "the queue of %s is full, with %" PRId64 " batches; try again shortly",
                         environment->name, load.batches);
    if (2 * load.own_batches >= limit || 2 * load.own_frames >= MAX_QUEUED_FRAMES)
        return error_set(error, STATUS_BUSY,
                         "this robot has its share of the queue, with %" PRId64
                         " batches; try again shortly",
                         load.own_batches);
    TRY(check_held(environment, robot, error));
    return check_memory(environment, frames, load.frames, error);
}

/* Gives the environment a turn after the others, if it has work. The queue's lock must be held. */
static void schedule(Environment *environment) {
    if (environment->scheduled || environment->stalled || TAILQ_EMPTY(&environment->jobs))
        return;
    environment->scheduled = true;
    environment_retain(environment);
    TAILQ_INSERT_TAIL(&environment->service->ready, environment, turn);
    pthread_cond_signal(&environment->service->work);
}

Job *queue_push(Environment *environment, const Batch *batch, bool provisional) {
    Job *job = NEW(Job, 1);
    *job = (Job){2, batch->id, batch->frames, text_copy(batch->robot), .provisional = provisional};
    LOCK(&environment->service->queue_lock);
    TAILQ_INSERT_TAIL(&environment->jobs, job, link);
    environment->queued++;
    environment->stalled = false; /* the store has just been written */
    schedule(environment);
    return job;
}

static Status write_submission(Database *store, const Submission *submission, Error *error) {
    Batch *batch = submission->batch;
    TRY(batches_add(store, batch, submission->change, error));
    if (submission->fill)
        TRY(submission->fill(submission->context, store, batch, error));
    return batch->kind == KIND_TEACH ? batches_weigh(store, batch->id, error) : STATUS_OK;
}

Status queue_submit(Environment *environment, const Submission *submission, Job **out,
                    Error *error) {
    Batch *batch = submission->batch;
    batch->state = STATE_QUEUED;
    batch->version = -1;
    batch->time = time_now();
    TRY(database_begin(environment->store, !submission->provisional, error));
    Status status = write_submission(environment->store, submission, error);
    TRY(environment_commit(environment, status, NULL, error));
    if (submission->provisional && batch->frames)
        database_start_sync(environment->store);
    *out = queue_push(environment, batch, submission->provisional);
    return STATUS_OK;
}

static Job *find_job(Environment *environment, int64_t id) {
    LOCK(&environment->service->queue_lock);
    Job *job = TAILQ_FIRST(&environment->jobs);
    while (job && job->id != id)
        job = TAILQ_NEXT(job, link);
    return job_retain(job);
}

/* Makes a provisional batch as safe as any other. The store's lock must be held. */
static Status confirm(Environment *environment, Job *job, Error *error) {
    TRY(store_sync(environment->store, error));
    LOCK(&environment->service->queue_lock);
    job->provisional = false;
    if (job->abandoned)
        *error = job->error;
    return job->abandoned ? job->error.status : STATUS_OK;
}

/* The store's lock must be held. */
static Status remove_batch(Environment *environment, int64_t id, Error *error) {
    TRY(database_begin(environment->store, true, error));
    return environment_commit(environment, batches_remove(environment->store, id, error), NULL,
                              error);
}

static bool is_abandoned(Environment *environment, const Job *job) {
    LOCK(&environment->service->queue_lock);
    return job->abandoned;
}

Status queue_rejoin(Environment *environment, int64_t *id, Job **out, Error *error) {
    AUTO(Job) *job = find_job(environment, *id);
    if (job && is_abandoned(environment, job)) {
        *id = 0;
        return remove_batch(environment, job->id, error);
    }
    *out = TAKE(job);
    return *out ? confirm(environment, *out, error) : STATUS_OK;
}

/* Gives the job as it then stands. */
static Job await(Environment *environment, const Job *job) {
    Service *service = environment->service;
    LOCK(&service->queue_lock);
    while (!job->done && !job->abandoned && !environment->stalled &&
           (job->running || !service->stopping))
        pthread_cond_wait(&environment->progress, &service->queue_lock);
    return (Job){.provisional = job->provisional && !job->done,
                 .error = job->error,
                 .timings = job->timings};
}

Status queue_wait(Environment *environment, Job *job, Timings *timings, Error *error) {
    Job result = await(environment, job);
    if (timings)
        timings_add(timings, &result.timings);
    if (result.error.status) {
        *error = result.error;
        return result.error.status;
    }
    if (!result.provisional)
        return STATUS_OK;
    USE_STORE(environment, error);
    return confirm(environment, job, error);
}

void queue_drain(Environment *environment) {
    AUTO(Job) *last = NULL;
    pthread_mutex_lock(&environment->service->queue_lock);
    for (Job *job = TAILQ_FIRST(&environment->jobs); job; job = TAILQ_NEXT(job, link))
        last = job;
    job_retain(last);
    pthread_mutex_unlock(&environment->service->queue_lock);
    if (last)
        await(environment, last);
}

static Status admit_and_submit(Environment *environment, const Submission *submission, Job **out,
                               Error *error) {
    USE_STORE(environment, error);
    /* A full queue is no reason to refuse the correction of what filled it. */
    TRY(environment_check_writable(environment, error));
    return queue_submit(environment, submission, out, error);
}

Status queue_perform(Environment *environment, BatchKind kind, const Change *change, Arena *arena,
                     Batch *out, Error *error) {
    Batch batch = {.kind = kind};
    AUTO(Job) *job = NULL;
    TRY(admit_and_submit(environment, &(Submission){&batch, change, .provisional = true}, &job,
                         error));
    TRY(queue_wait(environment, job, NULL, error));
    return history_batch(environment, batch.id, arena, out, error);
}

Status queue_recover(Environment *environment, Error *error) {
    AUTO_ARENA arena = {0};
    Batch *batches;
    size_t count;
    TRY(batches_list_queued(environment->store, &arena, &batches, &count, error));
    /* On a full disk this is not recorded, but then no batch can start either. */
    bool crashed = folder_crashed(environment->service->folder);
    if (count)
        batches_pause(environment->store, crashed ? STRIKES_FOR_FAILURE : STRIKES_FOR_KILL,
                      &(Error){0});
    for (size_t i = 0; i < count; i++)
        job_release(queue_push(environment, &batches[i], false));
    return STATUS_OK;
}

void queue_retry(Environment *environment) {
    LOCK(&environment->service->queue_lock);
    environment->stalled = false;
    schedule(environment);
}

/* The queue's lock must be held. `error` is NULL for success. */
static void finish(Environment *environment, Job *job, const Error *error) {
    if (error)
        job->error = *error;
    job->done = true;
    TAILQ_REMOVE(&environment->jobs, job, link);
    environment->queued--;
    job_release(job);
}

void queue_drop(Environment *environment, const Error *reason) {
    LOCK(&environment->service->queue_lock);
    for (Job *job = TAILQ_FIRST(&environment->jobs), *next; job; job = next) {
        next = TAILQ_NEXT(job, link);
        finish(environment, job, reason);
    }
    pthread_cond_broadcast(&environment->progress);
}

/* The queue's lock must be held. */
static void abandon_if_provisional(Job *job, const Error *error) {
    if (job->provisional && !job->abandoned) {
        job->abandoned = true;
        job->error = *error;
    }
}

static void stall(Environment *environment, const Error *error) {
    environment->stalled = true;
    for (Job *job = TAILQ_FIRST(&environment->jobs); job; job = TAILQ_NEXT(job, link))
        abandon_if_provisional(job, error);
}

/* Takes a batch that cannot be applied out of the store's queue. */
static Status give_up(Environment *environment, Job *job, Error cause, Error *error) {
    USE_STORE(environment, error);
    pthread_mutex_lock(&environment->service->queue_lock);
    abandon_if_provisional(job, &cause);
    pthread_mutex_unlock(&environment->service->queue_lock);
    if (is_abandoned(environment, job))
        return remove_batch(environment, job->id, error);
    AUTO_ARENA arena = {0};
    Batch batch;
    TRY(batches_get(store, job->id, &arena, &batch, error));
    batch.state = STATE_FAILED;
    batch.detail = cause.message;
    return step_save_unapplied(environment, &batch, error);
}

/* Called, and returns, with the queue's lock held. */
static void run_first_job(Environment *environment) {
    Service *service = environment->service;
    AUTO(Job) *job = job_retain(TAILQ_FIRST(&environment->jobs));
    if (!job)
        return;
    Error error = job->error;
    Timings timings = {0};
    Fate fate = job->abandoned ? FATE_HOPELESS : FATE_AGAIN;
    job->running = true;
    pthread_mutex_unlock(&service->queue_lock);
    if (fate == FATE_AGAIN)
        fate = step_run(environment, job->id, &timings, &error);
    if (fate == FATE_HOPELESS)
        fate = give_up(environment, job, error, &error) ? FATE_STORE_FAILED : FATE_DONE;
    pthread_mutex_lock(&service->queue_lock);
    job->running = false;
    job->timings = timings;
    if (job->done) /* it was dropped meanwhile */
        return;
    if (fate == FATE_DONE)
        finish(environment, job, error.status ? &error : NULL);
    else if (fate == FATE_STORE_FAILED)
        stall(environment, &error);
}

void *queue_learn(void *argument) {
    Service *service = argument;
    pool_lower_priority();
    pthread_mutex_lock(&service->queue_lock);
    while (!service->stopping) {
        Environment *environment = TAILQ_FIRST(&service->ready);
        if (!environment) {
            pthread_cond_wait(&service->work, &service->queue_lock);
            continue;
        }
        TAILQ_REMOVE(&service->ready, environment, turn);
        run_first_job(environment);
        environment->scheduled = false;
        schedule(environment);
        pthread_cond_broadcast(&environment->progress);
        pthread_mutex_unlock(&service->queue_lock);
        environment_release(environment);
        pthread_mutex_lock(&service->queue_lock);
    }
    pthread_mutex_unlock(&service->queue_lock);
    return NULL;
}
