#include "service/snapshot.h"

#include "service/cache.h"

Status snapshot_create(Environment *environment, Model *model, int64_t version, Pool *pool,
                       Snapshot **out, Error *error) {
    const ModelView *view = model_view(model);
    AUTO(Snapshot) *snapshot = NEW(Snapshot, 1);
    *snapshot = (Snapshot){1, version, model_retain(model), view,
                           .vectors = NEW(Vector, view->vector_count)};
    AUTO_FREE Bytes *descriptors = NEW(Bytes, view->vector_count);
    for (size_t i = 0; i < view->vector_count; i++) {
        const HeldFrame *vector = &view->vectors[i];
        const StoredFrame *frame;
        TRY(cache_get(environment->cache, vector->id, &frame, error));
        descriptors[i] = frame->descriptor;
        snapshot->vectors[i] = (Vector){provenance_copy(&frame->provenance, &snapshot->arena),
                                        view->places[vector->place].name, vector->weight};
    }
    TRY(bank_create(environment->recipe, descriptors, view->vector_count, pool, &snapshot->bank,
                    error));
    *out = TAKE(snapshot);
    return STATUS_OK;
}

Snapshot *snapshot_current(Environment *environment) {
    LOCK(&environment->lock);
    environment->snapshot->references++;
    return environment->snapshot;
}

void snapshot_release(Snapshot *snapshot) {
    if (--snapshot->references)
        return;
    if (snapshot->bank)
        bank_free(snapshot->bank);
    model_release(snapshot->model);
    arena_clear(&snapshot->arena);
    free(snapshot->vectors);
    free(snapshot);
}

Vector vector_copy(const Environment *environment, const Vector *vector, Arena *arena) {
    Vector copy = {provenance_copy(&vector->frame, arena), arena_text(arena, vector->place),
                   vector->weight};
    copy.frame.has_thumbnail &= copy.frame.id > environment->last_bare_frame;
    return copy;
}
