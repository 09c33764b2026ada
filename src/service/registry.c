#include "service/registry.h"

#include "base/log.h"
#include "base/text.h"
#include "service/names.h"
#include "service/settings.h"
#include "store/versions.h"

#include <string.h>
#include <unistd.h>

/* Where the name is, or would go. The registry's lock must be held. */
static size_t position(const Service *service, const char *name) {
    size_t low = 0, high = service->environment_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(service->environments[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const Service *service, size_t index, const char *name) {
    return index < service->environment_count && !strcmp(service->environments[index]->name, name);
}

/* Release the result, which may be NULL. */
static Environment *look_up(Service *service, const char *name) {
    LOCK(&service->registry_lock);
    size_t index = position(service, name);
    return is_at(service, index, name) ? environment_retain(service->environments[index]) : NULL;
}

/* Gives the name to `next`, taking its reference, or to nothing if that is NULL. */
static void enter(Service *service, const char *name, Environment *next) {
    Environment *former = NULL;
    pthread_mutex_lock(&service->registry_lock);
    size_t index = position(service, name), *count = &service->environment_count;
    service->environments = memory_resize(service->environments, *count + 1, sizeof next);
    Environment **slot = &service->environments[index];
    if (is_at(service, index, name)) {
        former = *slot;
        memmove(slot, slot + 1, (--*count - index) * sizeof next);
    }
    if (next) {
        memmove(slot + 1, slot, ((*count)++ - index) * sizeof next);
        *slot = next;
    }
    pthread_mutex_unlock(&service->registry_lock);
    if (former)
        environment_release(former);
}

/* A load that keeps failing is logged only when the cause is not the one `known`. */
static void load_and_enter(Service *service, const char *name, const Error *known) {
    Environment *next = environment_load(service, name);
    if (!next->loaded && !(known && text_equal(known->message, next->problem.message)))
        log_line(LOG_ERR, "%s", next->problem.message);
    if (next->loaded && known)
        log_line(LOG_INFO, "%s: loaded", name);
    enter(service, name, next);
}

typedef struct {
    Service *service;
    const char **names;
} Loading;

static Status load_one(void *context, size_t index, int worker, Error *error) {
    (void)worker, (void)error;
    const Loading *loading = context;
    load_and_enter(loading->service, loading->names[index], NULL);
    return STATUS_OK;
}

Status registry_load(Service *service, Error *error) {
    AUTO_ARENA arena = {0};
    Loading loading = {.service = service};
    size_t count;
    TRY(folder_list_environments(service->folder, &arena, &loading.names, &count, error));
    return pool_run(service->pool, count, load_one, &loading, error);
}

Roll registry_roll(Service *service) {
    LOCK(&service->registry_lock);
    Roll roll = {NEW(Environment *, service->environment_count), service->environment_count};
    for (size_t i = 0; i < roll.count; i++)
        roll.items[i] = environment_retain(service->environments[i]);
    return roll;
}

void roll_release(Roll *roll) {
    for (size_t i = 0; i < roll->count; i++)
        environment_release(roll->items[i]);
    free(roll->items);
}

void registry_reload(Service *service, const Environment *environment) {
    LOCK(&service->admin_lock);
    AUTO(Environment) *current = look_up(service, environment->name);
    if (current == environment)
        load_and_enter(service, environment->name, &environment->problem);
}

static Status no_such_environment(const char *name, Error *error) {
    return error_set(
        error, STATUS_NOT_FOUND,
        "there is no environment \"%s\"; check the name, or create it with PUT or toposctl create",
        name);
}

Status environment_find(Service *service, const char *name, Environment **out, Error *error) {
    AUTO(Environment) *environment = look_up(service, name);
    if (!environment)
        return no_such_environment(name, error);
    if (!environment->loaded)
        return environment_problem(environment, error);
    *out = TAKE(environment);
    return STATUS_OK;
}

void environment_names(Service *service, Arena *arena, const char ***out, size_t *count) {
    LOCK(&service->registry_lock);
    *count = service->environment_count;
    *out = ARENA_NEW(arena, const char *, *count);
    for (size_t i = 0; i < *count; i++)
        (*out)[i] = arena_text(arena, service->environments[i]->name);
}

static Status check_vacancy(Service *service, const char *name, bool replace, Error *error) {
    LOCK(&service->registry_lock);
    bool taken = is_at(service, position(service, name), name);
    if (taken && !replace)
        return error_set(error, STATUS_CONFLICT,
                         "%s already exists; choose another name, or ask to replace it", name);
    if (!taken && (int64_t)service->environment_count >= service->config.max_environments)
        return error_set(error, STATUS_UNPROCESSABLE,
                         "the server has its limit of %d environments; delete one, or raise "
                         "max_environments",
                         (int)service->config.max_environments);
    return STATUS_OK;
}

static bool exists(const char *path) {
    return !access(path, F_OK);
}

/* The old store is closed only once its file has gone, so a failure leaves it serving. */
static Status supplant(Environment *former, const char *path, Error *error) {
    LOCK(&former->store_lock);
    if (former->store && database_empty_log(former->store, error) &&
        error->status != STATUS_INTERNAL)
        return error->status;
    Status status = folder_install(former->service->folder, path, former->name, error);
    if (!exists(path))
        environment_retire(former, &(Error){STATUS_UNAVAILABLE,
                                            "the environment has just been replaced; try again"});
    return status;
}

static Status put_in_place(Service *service, const char *name, bool replace, const char *path,
                           Error *error) {
    LOCK(&service->admin_lock);
    TRY(check_vacancy(service, name, replace, error));
    AUTO(Environment) *former = look_up(service, name);
    Status status =
        former ? supplant(former, path, error) : folder_install(service->folder, path, name, error);
    if (!exists(path))
        load_and_enter(service, name, NULL);
    return status;
}

static Status build_store(const char *path, StoreFiller *fill, void *context, Error *error) {
    AUTO(Database) *store = NULL;
    TRY(store_open(path, true, &store, error));
    TRY(fill(context, store, error));
    return database_empty_log(store, error);
}

Status registry_install(Service *service, const char *name, bool replace, StoreFiller *fill,
                        void *context, Environment **out, Error *error) {
    TRY(name_check_environment(name, error));
    TRY(check_vacancy(service, name, replace, error));
    AUTO_FREE char *path = folder_spool_path(service->folder);
    Status status = build_store(path, fill, context, error);
    if (!status)
        status = put_in_place(service, name, replace, path, error);
    database_remove(path, &(Error){0});
    return status ? status : environment_find(service, name, out, error);
}

static Status write_beginning(const Settings *settings, Database *store, Error *error) {
    AUTO(Recipe) *recipe = NULL;
    TRY(recipe_parse(settings->options.features, &recipe, error));
    AUTO(Model) *model = model_create(recipe_cues(recipe), &settings->learning);
    TRY(store_initialise(store, recipe_text(recipe), error));
    TRY(store_save_options(store, option_settings, &settings->options, error));
    return versions_add(store, model, 0, error);
}

static Status fill_new(void *context, Database *store, Error *error) {
    TRY(database_begin(store, false, error));
    return database_end(store, write_beginning(context, store, error), error);
}

Status environment_create(Service *service, const char *name, const Assignment *settings,
                          size_t count, Environment **out, bool *created, Error *error) {
    Settings wanted = {0};
    settings_reset(option_settings, &wanted.options);
    settings_reset(learn_settings, &wanted.learning);
    TRY(settings_assign(&wanted, settings, count, error));
    Status status = registry_install(service, name, false, fill_new, &wanted, out, error);
    *created = !status;
    if (*created)
        log_line(LOG_INFO, "%s: created", name);
    if (status != STATUS_CONFLICT)
        return status;
    AUTO(Environment) *existing = NULL;
    TRY(environment_find(service, name, &existing, error));
    TRY(settings_confirm(existing, settings, count, error));
    *out = TAKE(existing);
    return STATUS_OK;
}

static Status remove_files(Environment *environment, Error *error) {
    LOCK(&environment->store_lock);
    Folder *folder = environment->service->folder;
    AUTO_FREE char *path = folder_environment_path(folder, environment->name);
    Status status = folder_remove_environment(folder, environment->name, error);
    if (!exists(path))
        environment_retire(environment,
                           &(Error){STATUS_NOT_FOUND, "the environment has been deleted"});
    return status;
}

Status environment_delete(Service *service, const char *name, Error *error) {
    LOCK(&service->admin_lock);
    AUTO(Environment) *environment = look_up(service, name);
    if (!environment)
        return no_such_environment(name, error);
    Status status = remove_files(environment, error);
    if (!status || (environment->loaded && environment->retired)) {
        enter(service, name, NULL);
        log_line(LOG_INFO, "%s: deleted", name);
    }
    return status;
}
