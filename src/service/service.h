/* The server below HTTP: a data folder, its environments, and the threads that teach them.
 *
 * Every call in this folder's public headers is thread-safe. Results are put in the caller's
 * arena. Texts must be valid UTF-8; their lengths are checked here. The public headers are this
 * one, environment.h, teach.h, ask.h, events.h, history.h, vectors.h, correct.h, review.h and
 * transfer.h. */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/setting.h"
#include "base/stage.h"
#include "store/records.h"

typedef struct Service Service;
typedef struct Environment Environment;

typedef struct {
    int64_t threads; /* 0 means one for each processor */
    int64_t max_environments, max_batch_frames, max_queued_batches, max_robots, max_listeners;
    int64_t decoding_memory_mb, learning_memory_mb, cache_mb, replay_mb;
    double cache_seconds;
} ServiceConfig;

/* One row for each field, for the configuration file. */
extern const Setting service_settings[];

/* Makes the data folder if need be, locks it, loads its environments and resumes their queues. An
 * environment that cannot be loaded is logged, and answers every call with the reason. */
Status service_open(const char *folder, const ServiceConfig *config, Service **out, Error *error);

/* The first half of a stop. New work is refused, and calls that wait for a queue or an event
 * return. What is queued stays on disk for the next start. */
void service_interrupt(Service *service);

/* No call may be running, and every environment must have been released. */
void service_close(Service *service);
DEFINE_AUTO(Service, service_close);

/* Opens a nameless file in the data folder, for a large body. The caller closes it. */
Status service_spool(Service *service, int *descriptor, Error *error);

/* The low-priority workers, for any heavy part of reading a batch. */
Pool *service_pool(Service *service);

/* Counts since the start, for the metrics. */
typedef struct {
    int64_t predictions, unrecognised, frames_received, versions;
    int64_t batches[STATE_COUNT]; /* by the state that they reached */
    int64_t storage_faults, cache_bytes, listeners;
    Timings predicting, teaching;
} ServiceCounts;

void service_count(Service *service, ServiceCounts *out);

typedef struct {
    const char *name;
    const char *problem; /* the first that was found, or NULL */
} Finding;

/* Checks each environment's file, and that it agrees with what is in memory. */
void service_check(Service *service, Arena *arena, Finding **out, size_t *count);

/* The same for a folder that no daemon is using. It learns nothing. */
Status service_check_folder(const char *path, Arena *arena, Finding **out, size_t *count,
                            Error *error);
