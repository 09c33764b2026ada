#include "service/step.h"

#include "base/log.h"
#include "service/cache.h"
#include "service/effect.h"
#include "service/snapshot.h"
#include "store/chain.h"
#include "store/versions.h"

#include <inttypes.h>
#include <math.h>

Status step_check_fit(const Environment *environment, const Model *model, int64_t frames,
                      Error *error) {
    int64_t needed = model_apply_bytes(model, frames), budget = environment->service->learning.size;
    if (needed > budget)
        return error_set(error, STATUS_TOO_LARGE,
                         "learning %" PRId64 " more frames could take %" PRId64
                         " MB, and the limit is %" PRId64 " MB; send fewer, use the "
                         "memory-controlled method with a lower max_vectors, or raise "
                         "learning_memory_mb",
                         frames, needed / MEGABYTE + 1, budget / MEGABYTE);
    return STATUS_OK;
}

/* A batch with strikes takes all the memory for learning, so that it runs alone and a crash is not
 * blamed on another. */
static size_t memory_to_claim(const Budget *budget, const Model *model, const Order *order) {
    size_t bytes = model_apply_bytes(model, order->batch.frames);
    return bytes > budget->size || order->strikes >= STRIKES_FOR_FAILURE ? budget->size : bytes;
}

static Status sweep(Environment *environment, Error *error) {
    return versions_sweep(environment->store, environment->service->config.replay_mb * MEGABYTE,
                          error);
}

static Status write_chain(Database *store, const Batch *batch, const Effect *effect, Error *error) {
    if (effect->rewinds)
        TRY(chain_move_head(store, effect->base_link, error));
    for (size_t i = 0; i < effect->replayed_count; i++)
        TRY(chain_extend(store, effect->replayed[i], error));
    if (batch->kind != KIND_ROLLBACK && batch->kind != KIND_ERASURE)
        TRY(chain_extend(store, batch->id, error));
    TRY(chain_note_retraction(store, batch, error));
    return effect->rewinds || batch->retracted_count ? chain_recount(store, error) : STATUS_OK;
}

/* Completes a batch's row with the state that it leaves, and writes it. */
static Status save_batch(Environment *environment, Batch *batch, const Snapshot *after,
                         Error *error) {
    Standing standing;
    TRY(store_standing(environment->store, &standing, error));
    batch->version = standing.version;
    batch->frames_taught = standing.frames_taught;
    batch->support_vectors = after->view->vector_count;
    TRY(batches_save(environment->store, batch, error));
    return sweep(environment, error);
}

static Status write_effect(Environment *environment, Order *order, const Effect *effect,
                           const Snapshot *next, Error *error) {
    Database *store = environment->store;
    Batch *batch = &order->batch;
    if (batch->state != STATE_HELD)
        TRY(write_chain(store, batch, effect, error));
    if (next)
        TRY(versions_add(store, next->model, batch->id, error));
    if (batch->kind == KIND_ERASURE) {
        for (size_t i = 0; i < order->change.match.id_count; i++)
            TRY(frames_erase(store, order->change.match.ids[i], error));
        TRY(store_note_erasure(store, error));
    }
    if (batch->kind != KIND_TEACH && batch->kind != KIND_SETTINGS)
        TRY(store_forget_keyless_receipts(store, error));
    return save_batch(environment, batch, next ? next : environment->snapshot, error);
}

static Status commit(Environment *environment, Order *order, const Effect *effect, Snapshot *next,
                     Error *error) {
    USE_STORE(environment, error);
    TRY(database_begin(store, true, error));
    return environment_commit(environment, write_effect(environment, order, effect, next, error),
                              next, error);
}

static void count_batch(Environment *environment, const Batch *batch, bool made_version,
                        const Timings *timings) {
    ServiceCounts counts = {.versions = made_version, .teaching = *timings};
    counts.batches[batch->state] = 1;
    service_add_counts(environment->service, &counts);
    bool worrying = batch->flagged || batch->state == STATE_FAILED;
    log_line(worrying ? LOG_WARNING : LOG_INFO,
             "%s: batch %" PRId64 " (%s, %" PRId64 " frames) %s%s; version %" PRId64 " has %" PRId64
             " vectors%s%s",
             environment->name, batch->id, batch_kinds[batch->kind], batch->frames,
             batch_states[batch->state], batch->flagged ? ", flagged" : "", batch->version,
             batch->support_vectors, batch->detail ? "; " : "", batch->detail ? batch->detail : "");
}

static Status apply_and_commit(Environment *environment, const Snapshot *parent, Order *order,
                               Arena *arena, Timings *timings, Error *error) {
    double start = clock_seconds();
    AUTO_EFFECT effect = {0};
    TRY(effect_compute(environment, parent, order, arena, &effect, error));
    timings_add(timings, &effect.timings);

    double lap = clock_seconds();
    AUTO(Snapshot) *next = NULL;
    if (effect.model)
        TRY(snapshot_create(environment, effect.model, parent->version + 1,
                            environment->service->pool, &next, error));
    lap = timings_lap(timings, STAGE_PUBLISH, lap);
    order->batch.seconds = lap - start;
    TRY(commit(environment, order, &effect, next, error));
    timings_lap(timings, STAGE_STORE, lap);
    count_batch(environment, &order->batch, next, timings);
    return STATUS_OK;
}

static Status attempt(Environment *environment, Order *order, Arena *arena, Timings *timings,
                      Error *error) {
    AUTO(Snapshot) *parent = snapshot_current(environment);
    cache_open(environment->cache);
    Status status = apply_and_commit(environment, parent, order, arena, timings, error);
    AUTO(Snapshot) *current = snapshot_current(environment);
    if (order->batch.kind == KIND_ERASURE)
        cache_empty(environment->cache);
    cache_trim(environment->cache, current->model);
    cache_close(environment->cache);
    return status;
}

static Status read_order(Environment *environment, int64_t id, Arena *arena, Order *order,
                         Error *error) {
    USE_STORE(environment, error);
    return batches_get_order(store, id, arena, order, error);
}

/* If the process ends while a batch is marked as running, the next start gives it a strike. */
static Status mark_running(Environment *environment, int64_t id, Error *error) {
    USE_STORE(environment, error);
    TRY(database_begin(store, false, error));
    return database_end(store, batches_start(store, id, error), error);
}

static Status mark_paused(Environment *environment, int64_t strikes, Error *error) {
    USE_STORE(environment, error);
    return batches_pause(store, strikes, error);
}

static Status scrub(Environment *environment, Error *error) {
    USE_STORE(environment, error);
    return environment_scrub(environment, error);
}

static uint64_t store_faults(Environment *environment) {
    LOCK(&environment->store_lock);
    return environment->store ? database_faults(environment->store) : 0;
}

static Status run(Environment *environment, Arena *arena, Order *order, Timings *timings,
                  Error *error) {
    if (order->strikes >= STRIKES_ALLOWED)
        return error_set(error, STATUS_UNPROCESSABLE,
                         "the server ended abruptly too many times while it was applying this");
    AUTO(Snapshot) *parent = snapshot_current(environment);
    if (order->batch.kind == KIND_TEACH)
        TRY(step_check_fit(environment, parent->model, order->batch.frames, error));
    AUTO_CLAIM claim = {&environment->service->learning, .patience = INFINITY};
    TRY(claim_take(&claim, memory_to_claim(claim.budget, parent->model, order), error));
    TRY(mark_running(environment, order->batch.id, error));
    return attempt(environment, order, arena, timings, error);
}

/* Decides whose fault a failure is. */
static Fate judge(Environment *environment, const Order *order, bool store_failed,
                  const Error *error) {
    Error ignored;
    if (store_failed) {
        service_add_counts(environment->service, &(ServiceCounts){.storage_faults = 1});
        if (environment->last_stalled != order->batch.id)
            log_line(LOG_ERR, "%s: learning waits: %s", environment->name, error->message);
        environment->last_stalled = order->batch.id;
    }
    if (store_failed || environment->service->stopping || environment->retired) {
        mark_paused(environment, 0, &ignored);
        return store_failed ? FATE_STORE_FAILED : FATE_AGAIN;
    }
    bool may_pass = error->status == STATUS_UNAVAILABLE || error->status == STATUS_INTERNAL;
    if (may_pass && order->strikes + STRIKES_FOR_FAILURE < STRIKES_ALLOWED)
        return mark_paused(environment, STRIKES_FOR_FAILURE, &ignored) ? FATE_STORE_FAILED
                                                                       : FATE_AGAIN;
    return FATE_HOPELESS;
}

Fate step_run(Environment *environment, int64_t id, Timings *timings, Error *error) {
    AUTO_ARENA arena = {0};
    Order order = {.batch.id = id};
    uint64_t faults = store_faults(environment);
    if (read_order(environment, id, &arena, &order, error))
        return judge(environment, &order, true, error);
    if (run(environment, &arena, &order, timings, error))
        return judge(environment, &order, store_faults(environment) > faults, error);
    if (order.batch.kind != KIND_ERASURE || !scrub(environment, error))
        error->status = STATUS_OK;
    return FATE_DONE;
}

Status step_save_unapplied(Environment *environment, Batch *batch, Error *error) {
    TRY(database_begin(environment->store, true, error));
    Status status = save_batch(environment, batch, environment->snapshot, error);
    TRY(environment_commit(environment, status, NULL, error));
    count_batch(environment, batch, false, &(Timings){0});
    return STATUS_OK;
}
