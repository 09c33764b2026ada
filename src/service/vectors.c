#include "service/vectors.h"

#include "base/ids.h"
#include "service/match.h"
#include "service/snapshot.h"
#include "store/frames.h"

#include <inttypes.h>

void vectors_list(Environment *environment, const Match *match, Page page, Arena *arena,
                  Vector **out, size_t *count) {
    AUTO(Snapshot) *snapshot = snapshot_current(environment);
    Matcher matcher = matcher_create(match, snapshot->model, arena);
    AUTO_FREE Vector *found = NEW(Vector, snapshot->view->vector_count);
    *count = 0;
    for (size_t i = 0; i < snapshot->view->vector_count; i++) {
        const Vector *vector = &snapshot->vectors[i];
        if (vector->frame.id > page.after &&
            matcher_accepts(&matcher, &vector->frame, snapshot->view->vectors[i].place))
            found[(*count)++] = *vector;
    }
    qsort(found, *count, sizeof *found, ids_compare);
    if (*count > page.limit)
        *count = page.limit;
    *out = ARENA_NEW(arena, Vector, *count);
    for (size_t i = 0; i < *count; i++)
        (*out)[i] = vector_copy(environment, &found[i], arena);
}

Status vectors_get(Environment *environment, FrameId id, Arena *arena, Vector *out, Error *error) {
    AUTO(Snapshot) *snapshot = snapshot_current(environment);
    for (size_t i = 0; i < snapshot->view->vector_count; i++)
        if (snapshot->vectors[i].frame.id == id) {
            *out = vector_copy(environment, &snapshot->vectors[i], arena);
            return STATUS_OK;
        }
    return error_set(error, STATUS_NOT_FOUND, "the current version has no vector %" PRId64, id);
}

Status vectors_thumbnail(Environment *environment, FrameId id, Buffer *out, Error *error) {
    USE_STORE(environment, error);
    return frames_thumbnail(store, id, out, error);
}

void vectors_origins(Environment *environment, Arena *arena, Origin **out, size_t *count) {
    AUTO(Snapshot) *snapshot = snapshot_current(environment);
    size_t vector_count = snapshot->view->vector_count;
    AUTO_FREE int64_t *batches = NEW(int64_t, vector_count);
    for (size_t i = 0; i < vector_count; i++)
        batches[i] = snapshot->vectors[i].frame.batch;
    qsort(batches, vector_count, sizeof *batches, ids_compare);
    *out = ARENA_NEW(arena, Origin, vector_count);
    *count = 0;
    for (size_t i = 0; i < vector_count; i++) {
        if (!i || batches[i] != batches[i - 1])
            (*out)[(*count)++].batch = batches[i];
        (*out)[*count - 1].vectors++;
    }
}
