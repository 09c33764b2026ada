/* What this folder's files share. Nothing outside it includes this.
 *
 * Commit, then publish: a learner builds the next Snapshot aside, commits it to the store, and
 * only then swaps the environment's pointer. A prediction takes a reference to one snapshot, under
 * a lock that nobody holds for longer than a copy takes.
 *
 * Locks are taken in this order: Service.admin_lock, Cache.lock, Environment.store_lock,
 * Service.queue_lock, then any one of the others. */
#pragma once

#include "base/budget.h"
#include "base/lock.h"
#include "base/pool.h"
#include "feature/recipe.h"
#include "service/environment.h"
#include "store/folder.h"
#include "store/store.h"

#include <stdatomic.h>
#include <sys/queue.h>

#define MEGABYTE (INT64_C(1) << 20)

typedef struct Cache Cache;
typedef struct Feed Feed;
typedef struct Inbox Inbox;
typedef struct Job Job;
typedef struct Robots Robots;
typedef struct Snapshot Snapshot;
typedef struct Workspaces Workspaces;

struct Service {
    ServiceConfig config;
    Folder *folder;
    Pool *pool;
    Describer **describers; /* one for each of the pool's workers */
    Workspaces *workspaces;
    Budget learning, decoding;
    pthread_t *threads; /* the learners and the housekeeper */
    size_t thread_count;
    sem_t bell; /* wakes the housekeeper */
    _Atomic bool stopping;
    _Atomic int64_t listeners, cache_bytes;

    pthread_mutex_t admin_lock; /* one creation, deletion or replacement at a time */

    pthread_mutex_t registry_lock;
    Environment **environments; /* in order of name */
    size_t environment_count;

    pthread_mutex_t queue_lock;
    pthread_cond_t work;
    TAILQ_HEAD(, Environment) ready; /* whose turn it is; each holds a reference */
    int64_t frames_in_hand;

    pthread_mutex_t counts_lock;
    ServiceCounts counts;
};

struct Environment {
    Service *service;
    char *name;
    Recipe *recipe;
    bool loaded; /* if not, `problem` says why */
    _Atomic int references;
    Cache *cache;
    Feed *feed;
    Inbox *inbox;
    Robots *robots;
    sem_t turns; /* its share of the workspaces */

    /* Under `lock`; written under `store_lock` too, so either is enough to read them. */
    pthread_mutex_t lock;
    Snapshot *snapshot;
    Options options;
    Standing standing;
    _Atomic FrameId last_bare_frame; /* up to here, thumbnails were dropped since loading */

    pthread_mutex_t store_lock;
    Database *store; /* if NULL, `problem` says why */
    Error problem;
    _Atomic bool retired;
    _Atomic double written_at; /* on clock_seconds(); 0 once the store has been tidied */
    _Atomic bool lull;         /* no batch needs the store for a moment */
    _Atomic Time quiet_at;     /* when next to look for robots that have gone quiet */

    int64_t last_stalled; /* the learner's own: the batch whose wait it last logged */

    /* Under Service.queue_lock. */
    TAILQ_HEAD(, Job) jobs;
    pthread_cond_t progress;
    _Atomic int64_t queued;
    int64_t frames_in_hand;
    bool scheduled; /* it is ready, or a learner has it */
    bool stalled;   /* the store is failing, so the queue waits */
    TAILQ_ENTRY(Environment) turn;
};

/* Fails with the reason why the environment has no store. */
static inline Status environment_problem(const Environment *environment, Error *error) {
    Status status = environment->problem.status;
    *error = environment->problem;
    return status ? status : STATUS_INTERNAL;
}

/* Holds the environment's store, as `store`, to the end of the scope; or returns why not. */
#define USE_STORE(environment, error)       \
    LOCK(&(environment)->store_lock);       \
    Database *store = (environment)->store; \
    TRY(store ? STATUS_OK : environment_problem(environment, error))

/* Adds to the service's counts. */
void service_add_counts(Service *service, const ServiceCounts *counts);

/* Reads an environment's file. It is given even if that fails, as not `loaded`. */
Environment *environment_load(Service *service, const char *name);
Environment *environment_retain(Environment *environment);

/* Closes the store, so that later calls fail with `reason`. The store's lock must be held. */
void environment_retire(Environment *environment, const Error *reason);

/* Ends a transaction as database_end() does, and then publishes the store's standing, along with
 * `next` if that is not NULL. */
Status environment_commit(Environment *environment, Status status, Snapshot *next, Error *error);

/* Removes the traces of whatever was erased, if any are left. The store's lock must be held. */
Status environment_scrub(Environment *environment, Error *error);

Options environment_options(Environment *environment);
Standing environment_standing(Environment *environment);

/* Fails while it is frozen, or the daemon is stopping. */
Status environment_check_writable(Environment *environment, Error *error);
