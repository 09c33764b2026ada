#include "base/pool.h"

#include "base/clock.h"

#include <pthread.h>
#include <sched.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <unistd.h>

/* A low priority is not enough for urgent work. A thread that finds no idle processor may wait for
 * a worker until the scheduler's next tick, which takes as long as several predictions. */
#define URGENT_SECONDS 0.005
#define STINT_SECONDS 0.0002 /* the least work between pauses, each of which costs about 60 us */
#define BUSY_SECONDS 0.05    /* spans the work that a learner does between the pool's tasks */
enum {
    REST_MICROSECONDS = 2000,
    RESTING_WORKER = 1, /* so a lone worker never rests */
};

typedef struct Job {
    PoolTask *task;
    void *context;
    size_t count, started, running;
    size_t first_failure;
    Error *error;
    pthread_cond_t done;
    TAILQ_ENTRY(Job) link;
} Job;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t work;
    TAILQ_HEAD(, Job) jobs; /* those with an index not yet started */
    bool stopping;
    int size, numbered;
    pthread_t *threads;
    _Atomic double urgent_until, busy_until;
};

void pool_lower_priority(void) {
    /* On Linux this is the thread's own. A lower one, or SCHED_IDLE, would let a busy machine stop
     * teaching altogether; this leaves it a tenth of a contested processor. */
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + 10);
    /* Nor does it then take the processor from another thread on waking. */
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

void pool_note_urgent_work(Pool *pool) {
    pool->urgent_until = clock_seconds() + URGENT_SECONDS;
}

static bool is_pressed(const Pool *pool) {
    return clock_seconds() < pool->urgent_until;
}

bool pool_is_busy(const Pool *pool) {
    return clock_seconds() < pool->busy_until;
}

void pool_give_way(Pool *pool, double *last_pause) {
    pool->busy_until = clock_seconds() + BUSY_SECONDS;
    if (!is_pressed(pool) || clock_seconds() < *last_pause + STINT_SECONDS)
        return;
    usleep(1); /* a yield would not reach threads in another scheduling group */
    *last_pause = clock_seconds();
}

/* Called, and returns, with the lock held. */
static void rest(Pool *pool) {
    pthread_mutex_unlock(&pool->lock);
    usleep(REST_MICROSECONDS);
    pthread_mutex_lock(&pool->lock);
}

/* Runs the next index of the first job. Called, and returns, with the lock held. */
static void run_one(Pool *pool, int worker, double *last_pause) {
    Job *job = TAILQ_FIRST(&pool->jobs);
    size_t index = job->started++;
    TAILQ_REMOVE(&pool->jobs, job, link);
    if (job->started < job->count)
        TAILQ_INSERT_TAIL(&pool->jobs, job, link);

    if (index < job->first_failure) {
        Error error;
        job->running++;
        pthread_mutex_unlock(&pool->lock);
        Status status = job->task(job->context, index, worker, &error);
        pool_give_way(pool, last_pause);
        pthread_mutex_lock(&pool->lock);
        job->running--;
        if (status && index < job->first_failure) {
            job->first_failure = index;
            *job->error = error;
        }
    }
    if (job->started == job->count && !job->running)
        pthread_cond_signal(&job->done);
}

static void *work(void *argument) {
    Pool *pool = argument;
    pool_lower_priority();
    pthread_mutex_lock(&pool->lock);
    int worker = pool->numbered++;
    double last_pause = 0;
    while (!pool->stopping)
        if (TAILQ_EMPTY(&pool->jobs))
            pthread_cond_wait(&pool->work, &pool->lock);
        else if (worker == RESTING_WORKER && is_pressed(pool))
            rest(pool);
        else
            run_one(pool, worker, &last_pause);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

Pool *pool_create(int threads) {
    cpu_set_t allowed;
    if (!threads)
        threads = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
    Pool *pool = NEW(Pool, 1);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work, NULL);
    TAILQ_INIT(&pool->jobs);
    pool->threads = NEW(pthread_t, threads);
    while (pool->size < threads && !pthread_create(&pool->threads[pool->size], NULL, work, pool))
        pool->size++;
    if (!pool->size)
        abort();
    return pool;
}

void pool_free(Pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->size; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->work);
    pthread_mutex_destroy(&pool->lock);
    free(pool->threads);
    free(pool);
}

int pool_size(const Pool *pool) {
    return pool ? pool->size : 1;
}

Status pool_run(Pool *pool, size_t count, PoolTask *task, void *context, Error *error) {
    if (!pool || !count) {
        for (size_t index = 0; index < count; index++)
            TRY(task(context, index, 0, error));
        return STATUS_OK;
    }
    Job job = {task, context, count, .first_failure = count, .error = error};
    pthread_cond_init(&job.done, NULL);
    pthread_mutex_lock(&pool->lock);
    TAILQ_INSERT_TAIL(&pool->jobs, &job, link);
    pthread_cond_broadcast(&pool->work);
    while (job.started < count || job.running)
        pthread_cond_wait(&job.done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_destroy(&job.done);
    return job.first_failure < count ? error->status : STATUS_OK;
}
