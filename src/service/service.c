#include "service/feed.h"
#include "service/housekeeping.h"
#include "service/queue.h"
#include "service/registry.h"
#include "service/workspaces.h"

#include <sodium.h>
#include <string.h>

#define LIMIT(field, initial, least, most, help) \
    { #field, SETTING_INTEGER, offsetof(ServiceConfig, field), initial, help, least, most, NULL }

const Setting service_settings[] = {
    LIMIT(threads, "0", 0, 1024, "threads for teaching; 0 means one for each processor"),
    LIMIT(max_environments, "1000", 1, 1e5, "environments; each keeps three files open"),
    LIMIT(max_batch_frames, "20000", 1, 1e6, "frames in one batch"),
    LIMIT(max_queued_batches, "256", 1, 1e5,
          "batches queued, or held, in one environment; one robot may have half"),
    LIMIT(max_robots, "1000", 1, 1e5, "robots tracked in one environment"),
    LIMIT(max_listeners, "64", 0, 1e4, "listeners to events, in all"),
    LIMIT(decoding_memory_mb, "1024", 1, 1e7,
          "memory for all large pictures that are being decoded at once"),
    LIMIT(learning_memory_mb, "4096", 1, 1e7,
          "memory for all learning at once; a batch that could need more is refused"),
    LIMIT(cache_mb, "1024", 0, 1e7,
          "memory for the distances and descriptors that make the next batch quick, in all"),
    {"cache_seconds", SETTING_NUMBER, offsetof(ServiceConfig, cache_seconds), "60",
     "how long an environment keeps its cache after it was last taught", .least = 0, .most = 1e7},
    LIMIT(replay_mb, "256", 0, 1e7,
          "disk for each environment's latest batches, so that a retraction can replay them"),
    {0},
};

/* Learners mostly wait for the pool, so with spare ones a long batch holds up no short one. */
enum {
    SPARE_LEARNERS = 2
};

static Service *service_create(const ServiceConfig *config, Folder *folder) {
    Service *service = NEW(Service, 1);
    service->config = *config;
    service->folder = folder;
    service->pool = pool_create(config->threads);
    service->describers = NEW(Describer *, pool_size(service->pool));
    for (int i = 0; i < pool_size(service->pool); i++)
        service->describers[i] = describer_create(NULL);
    service->workspaces = workspaces_create(pool_size(service->pool));
    sem_init(&service->bell, 0, 0);
    pthread_mutex_init(&service->admin_lock, NULL);
    pthread_mutex_init(&service->registry_lock, NULL);
    pthread_mutex_init(&service->queue_lock, NULL);
    pthread_mutex_init(&service->counts_lock, NULL);
    pthread_cond_init(&service->work, NULL);
    budget_init(&service->learning, "learning_memory_mb", config->learning_memory_mb * MEGABYTE);
    budget_init(&service->decoding, "decoding_memory_mb", config->decoding_memory_mb * MEGABYTE);
    TAILQ_INIT(&service->ready);
    return service;
}

static Status start_threads(Service *service, Error *error) {
    size_t count = 1 + pool_size(service->pool) + SPARE_LEARNERS;
    service->threads = NEW(pthread_t, count);
    for (; service->thread_count < count; service->thread_count++) {
        int failure =
            pthread_create(&service->threads[service->thread_count], NULL,
                           service->thread_count ? queue_learn : housekeeping_run, service);
        if (failure)
            return error_set(error, STATUS_UNAVAILABLE, "cannot start a thread: %s",
                             strerror(failure));
    }
    return STATUS_OK;
}

Status service_open(const char *folder, const ServiceConfig *config, Service **out, Error *error) {
    if (sodium_init() < 0)
        return error_set(error, STATUS_INTERNAL, "libsodium cannot start");
    Folder *opened;
    TRY(folder_open(folder, &opened, error));
    folder_watch_for_crashes(opened);
    AUTO(Service) *service = service_create(config, opened);
    TRY(registry_load(service, error));
    TRY(start_threads(service, error));
    *out = TAKE(service);
    return STATUS_OK;
}

void service_interrupt(Service *service) {
    service->stopping = true;
    sem_post(&service->bell);
    AUTO_ROLL roll = registry_roll(service);
    for (size_t i = 0; i < roll.count; i++)
        feed_end(roll.items[i]->feed);
    LOCK(&service->queue_lock);
    pthread_cond_broadcast(&service->work);
    for (size_t i = 0; i < roll.count; i++)
        pthread_cond_broadcast(&roll.items[i]->progress);
}

void service_close(Service *service) {
    service_interrupt(service);
    for (size_t i = 0; i < service->thread_count; i++)
        pthread_join(service->threads[i], NULL);
    for (Environment *waiting = TAILQ_FIRST(&service->ready), *next; waiting; waiting = next) {
        next = TAILQ_NEXT(waiting, turn);
        environment_release(waiting);
    }
    roll_release(&(Roll){service->environments, service->environment_count});

    budget_destroy(&service->decoding);
    budget_destroy(&service->learning);
    pthread_cond_destroy(&service->work);
    pthread_mutex_destroy(&service->counts_lock);
    pthread_mutex_destroy(&service->queue_lock);
    pthread_mutex_destroy(&service->registry_lock);
    pthread_mutex_destroy(&service->admin_lock);
    sem_destroy(&service->bell);
    workspaces_free(service->workspaces);
    for (int i = 0; i < pool_size(service->pool); i++)
        describer_free(service->describers[i]);
    pool_free(service->pool);
    folder_close(service->folder);
    free(service->describers);
    free(service->threads);
    free(service);
}

Status service_spool(Service *service, int *descriptor, Error *error) {
    return folder_spool(service->folder, descriptor, error);
}

Pool *service_pool(Service *service) {
    return service->pool;
}

void service_add_counts(Service *service, const ServiceCounts *counts) {
    LOCK(&service->counts_lock);
    ServiceCounts *total = &service->counts;
    total->predictions += counts->predictions;
    total->unrecognised += counts->unrecognised;
    total->frames_received += counts->frames_received;
    total->versions += counts->versions;
    total->storage_faults += counts->storage_faults;
    for (int state = 0; state < STATE_COUNT; state++)
        total->batches[state] += counts->batches[state];
    timings_add(&total->predicting, &counts->predicting);
    timings_add(&total->teaching, &counts->teaching);
}

void service_count(Service *service, ServiceCounts *out) {
    LOCK(&service->counts_lock);
    *out = service->counts;
    out->cache_bytes = service->cache_bytes;
    out->listeners = service->listeners;
}
