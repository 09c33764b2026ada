#include "service/history.h"

#include "service/compare.h"
#include "service/internal.h"
#include "store/batches.h"
#include "store/versions.h"

Status history_batches(Environment *environment, const BatchFilter *filter, Page page, Arena *arena,
                       Batch **out, size_t *count, Error *error) {
    USE_STORE(environment, error);
    return batches_list(store, filter, page, arena, out, count, error);
}

Status history_batch(Environment *environment, int64_t id, Arena *arena, Batch *out, Error *error) {
    USE_STORE(environment, error);
    return batches_get(store, id, arena, out, error);
}

Status history_versions(Environment *environment, Page page, Arena *arena, Version **out,
                        size_t *count, Error *error) {
    USE_STORE(environment, error);
    return versions_list(store, page, arena, out, count, error);
}

Status history_pin(Environment *environment, int64_t number, bool pinned, Version *out,
                   Error *error) {
    USE_STORE(environment, error);
    TRY(environment_check_writable(environment, error));
    return versions_pin(store, number, pinned, out, error);
}

Status history_compare(Environment *environment, int64_t from, int64_t to, Arena *arena,
                       Comparison *out, Error *error) {
    USE_STORE(environment, error);
    if (to < 0)
        to = environment->standing.version;
    Cues cues = recipe_cues(environment->recipe);
    AUTO(Model) *before = NULL, *after = NULL;
    TRY(versions_load(store, from, cues, &before, NULL, error));
    TRY(versions_load(store, to, cues, &after, NULL, error));
    *out = compare_models(before, after, arena);
    out->from = from;
    out->to = to;
    return STATUS_OK;
}
