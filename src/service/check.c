/* Checking every environment, in a daemon or in a folder at rest. */
#include "store/check.h"
#include "service/registry.h"
#include "service/snapshot.h"
#include "store/versions.h"

#include <string.h>
#include <unistd.h>

static Status check_serving(Environment *environment, Error *error) {
    USE_STORE(environment, error);
    TRY(store_check(store, error));
    Standing standing;
    AUTO(Model) *stored = NULL;
    TRY(store_standing(store, &standing, error));
    TRY(versions_load(store, standing.version, recipe_cues(environment->recipe), &stored, NULL,
                      error));
    AUTO_BUFFER on_disk = {0}, in_memory = {0};
    model_encode(stored, &on_disk);
    model_encode(environment->snapshot->model, &in_memory);
    if (standing.version != environment->snapshot->version || on_disk.size != in_memory.size ||
        memcmp(on_disk.data, in_memory.data, on_disk.size) != 0)
        return error_set(error, STATUS_INTERNAL, "the model in use is not the one that is stored");
    return STATUS_OK;
}

static Finding finding(const char *name, Status status, const Error *error, Arena *arena) {
    return (Finding){arena_text(arena, name), status ? arena_text(arena, error->message) : NULL};
}

void service_check(Service *service, Arena *arena, Finding **out, size_t *count) {
    AUTO_ROLL roll = registry_roll(service);
    *out = ARENA_NEW(arena, Finding, roll.count);
    *count = 0;
    for (size_t i = 0; i < roll.count; i++) {
        Environment *environment = roll.items[i];
        Error error;
        Status status = check_serving(environment, &error);
        if (!environment->loaded || !environment->retired)
            (*out)[(*count)++] = finding(environment->name, status, &error, arena);
    }
}

static Status check_file(const Folder *folder, const char *name, Error *error) {
    AUTO_FREE char *path = folder_environment_path(folder, name);
    AUTO(Database) *store = NULL;
    TRY(store_open(path, false, &store, error));
    return store_check(store, error);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

Status service_check_folder(const char *path, Arena *arena, Finding **out, size_t *count,
                            Error *error) {
    if (access(path, F_OK))
        return error_set(error, STATUS_NOT_FOUND, "there is no data folder at %s", path);
    AUTO(Folder) *folder = NULL;
    const char **names;
    TRY(folder_open(path, &folder, error));
    TRY(folder_list_environments(folder, arena, &names, count, error));
    *out = ARENA_NEW(arena, Finding, *count);
    for (size_t i = 0; i < *count; i++)
        (*out)[i] = finding(names[i], check_file(folder, names[i], error), error, arena);
    qsort(*out, *count, sizeof **out, compare_names);
    return STATUS_OK;
}
