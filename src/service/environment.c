/* One environment's life in memory: loading, publishing, retiring. */
#include "base/text.h"
#include "service/cache.h"
#include "service/feed.h"
#include "service/inbox.h"
#include "service/queue.h"
#include "service/robots.h"
#include "service/snapshot.h"
#include "service/workspaces.h"
#include "store/versions.h"

static Status load_snapshot(Environment *environment, Error *error) {
    int64_t version = environment->standing.version;
    AUTO(Model) *model = NULL;
    TRY(versions_load(environment->store, version, recipe_cues(environment->recipe), &model, NULL,
                      error));
    cache_open(environment->cache);
    /* No pool: at the start this runs on one of its workers, which must not wait for the others. */
    Status status =
        snapshot_create(environment, model, version, NULL, &environment->snapshot, error);
    cache_empty(environment->cache);
    cache_close(environment->cache);
    return status;
}

static Status load(Environment *environment, Error *error) {
    AUTO_ARENA arena = {0};
    AUTO_FREE char *path = folder_environment_path(environment->service->folder, environment->name);
    const char *recipe;
    TRY(store_open(path, false, &environment->store, error));
    TRY(store_recipe(environment->store, &arena, &recipe, error));
    TRY(recipe_parse(recipe, &environment->recipe, error));
    TRY(store_load_options(environment->store, option_settings, &environment->options, error));
    TRY(store_standing(environment->store, &environment->standing, error));
    TRY(load_snapshot(environment, error));
    database_tidy(environment->store);
    return queue_recover(environment, error);
}

Environment *environment_load(Service *service, const char *name) {
    Environment *environment = NEW(Environment, 1);
    *environment = (Environment){.service = service,
                                 .name = text_copy(name),
                                 .references = 1,
                                 .cache = cache_create(environment),
                                 .feed = feed_create(),
                                 .inbox = inbox_create(),
                                 .robots = robots_create(service->config.max_robots)};
    sem_init(&environment->turns, 0, workspaces_share(service->workspaces));
    pthread_mutex_init(&environment->lock, NULL);
    pthread_mutex_init(&environment->store_lock, NULL);
    pthread_cond_init(&environment->progress, NULL);
    TAILQ_INIT(&environment->jobs);

    Error error;
    environment->loaded = !load(environment, &error);
    if (!environment->loaded) {
        if (error.status != STATUS_NO_SPACE && error.status != STATUS_UNAVAILABLE)
            error.status = STATUS_INTERNAL;
        error_prefix(&error, "the environment %s cannot be loaded", name);
        environment_retire(environment, &error);
    }
    return environment;
}

Environment *environment_retain(Environment *environment) {
    environment->references++;
    return environment;
}

void environment_retire(Environment *environment, const Error *reason) {
    if (environment->retired)
        return;
    if (environment->store)
        database_close(TAKE(environment->store));
    environment->problem = *reason;
    environment->retired = true;
    queue_drop(environment, reason);
    feed_end(environment->feed);
}

void environment_release(Environment *environment) {
    if (--environment->references)
        return;
    environment_retire(environment, &(Error){STATUS_UNAVAILABLE, "the server is stopping"});
    if (environment->snapshot)
        snapshot_release(environment->snapshot);
    robots_free(environment->robots);
    inbox_free(environment->inbox);
    feed_free(environment->feed);
    cache_free(environment->cache);
    if (environment->recipe)
        recipe_free(environment->recipe);
    pthread_cond_destroy(&environment->progress);
    pthread_mutex_destroy(&environment->store_lock);
    pthread_mutex_destroy(&environment->lock);
    sem_destroy(&environment->turns);
    free(environment->name);
    free(environment);
}

/* Gives the snapshot that `next` replaces, so that it is freed outside the lock. */
static Snapshot *publish(Environment *environment, const Standing *standing, Snapshot *next) {
    LOCK(&environment->lock);
    environment->standing = *standing;
    if (!next)
        return NULL;
    Snapshot *former = environment->snapshot;
    next->references++;
    environment->snapshot = next;
    return former;
}

Status environment_commit(Environment *environment, Status status, Snapshot *next, Error *error) {
    Standing standing;
    if (!status)
        status = store_standing(environment->store, &standing, error);
    TRY(database_end(environment->store, status, error));
    environment->written_at = clock_seconds();
    AUTO(Snapshot) *former = publish(environment, &standing, next);
    if (former)
        feed_post(environment->feed,
                  &(Event){EVENT_VERSION, next->version, .time = standing.updated});
    return STATUS_OK;
}

Status environment_scrub(Environment *environment, Error *error) {
    if (!environment->standing.unscrubbed)
        return STATUS_OK;
    if (store_scrub(environment->store, error))
        return error_prefix(error,
                            "it is erased, but traces stay until the store can be rewritten");
    LOCK(&environment->lock);
    environment->standing.unscrubbed = false;
    return STATUS_OK;
}

Options environment_options(Environment *environment) {
    LOCK(&environment->lock);
    return environment->options;
}

Standing environment_standing(Environment *environment) {
    LOCK(&environment->lock);
    return environment->standing;
}

Status environment_check_writable(Environment *environment, Error *error) {
    if (environment->service->stopping)
        return error_set(error, STATUS_UNAVAILABLE, "the server is stopping; try again shortly");
    if (environment_options(environment).frozen)
        return error_set(error, STATUS_UNAVAILABLE,
                         "%s is frozen, and takes no change; try again later, or set frozen to "
                         "false",
                         environment->name);
    return STATUS_OK;
}

static void summarise_model(const Snapshot *snapshot, const Recipe *recipe, Arena *arena,
                            Summary *out) {
    const ModelView *view = snapshot->view;
    out->learning = view->settings;
    out->support_vectors = view->vector_count;
    out->model_bytes = view->bytes + bank_bytes(snapshot->bank);
    out->fitted_gamma = view->gamma;
    out->place_count = view->place_count;
    out->places = ARENA_NEW(arena, PlaceSummary, view->place_count);
    for (size_t i = 0; i < view->place_count; i++) {
        const Place *place = &view->places[i];
        out->places[i] =
            (PlaceSummary){arena_text(arena, place->name), place->vectors, place->frames_taught};
    }
    out->cue_count = recipe_cues(recipe).count;
    for (size_t i = 0; i < out->cue_count; i++) {
        out->cues[i].name = arena_text(arena, recipe_cue_name(recipe, i));
        out->cues[i].weight = view->cue_weights[i];
    }
}

void environment_summarise(Environment *environment, Arena *arena, Summary *out) {
    pthread_mutex_lock(&environment->lock);
    AUTO(Snapshot) *snapshot = environment->snapshot;
    snapshot->references++;
    const Standing *standing = &environment->standing;
    *out = (Summary){.options = environment->options,
                     .version = standing->version,
                     .frames_taught = standing->frames_taught,
                     .recent_accuracy = standing->recent_accuracy,
                     .created = standing->created,
                     .updated = standing->updated,
                     .pending_frames = standing->pending_frames,
                     .queued = environment->queued};
    pthread_mutex_unlock(&environment->lock);
    out->name = arena_text(arena, environment->name);
    out->recipe = arena_text(arena, recipe_text(environment->recipe));
    out->robots_online = robots_online(environment->robots);
    summarise_model(snapshot, environment->recipe, arena, out);
}
