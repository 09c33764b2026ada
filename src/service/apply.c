#include "service/apply.h"

#include "base/ids.h"
#include "service/cache.h"
#include "service/match.h"
#include "service/settings.h"

static Status apply(Environment *environment, const Operation *operation, Model **model,
                    Outcome *outcome, Error *error) {
    if (!operation->settings && !operation->rename_count && !operation->move_count &&
        !operation->lesson_count)
        return STATUS_OK;
    Model *next;
    TRY(model_apply(*model, operation, cache_distances(environment->cache),
                    environment->service->pool, &next, outcome, error));
    model_release(*model);
    *model = next;
    return STATUS_OK;
}

static Status add_lessons(Cache *cache, int64_t batch, Arena *arena, Operation *operation,
                          Error *error) {
    const StoredFrame **frames;
    size_t count;
    TRY(cache_get_batch(cache, batch, arena, &frames, &count, error));
    Lesson *lessons = ARENA_NEW(arena, Lesson, count);
    for (size_t i = 0; i < count; i++)
        if (frames[i]->descriptor.size)
            lessons[operation->lesson_count++] =
                (Lesson){frames[i]->provenance.id, frames[i]->place, frames[i]->provenance.robot};
    operation->lessons = lessons;
    return STATUS_OK;
}

/* Moves every frame that the model holds, vector or not, which the order means. */
static Status add_moves(Cache *cache, const Order *order, const Model *model, Arena *arena,
                        Operation *operation, Error *error) {
    const ModelView *view = model_view(model);
    const Batch *batch = &order->batch;
    Matcher matcher = matcher_create(&order->change.match, model, arena);
    Move *moves = ARENA_NEW(arena, Move, view->frame_count);
    for (size_t i = 0; i < view->frame_count; i++) {
        const StoredFrame *frame;
        TRY(cache_get(cache, view->frames[i].id, &frame, error));
        if (batch->kind == KIND_RETRACTION
                ? ids_contain(batch->retracted, batch->retracted_count, frame->provenance.batch)
                : matcher_accepts(&matcher, &frame->provenance, view->frames[i].place))
            moves[operation->move_count++] = (Move){view->frames[i].id, order->change.to};
    }
    operation->moves = moves;
    return STATUS_OK;
}

Status apply_order(Environment *environment, const Order *order, Model **model, Outcome *outcome,
                   Error *error) {
    AUTO_ARENA arena = {0};
    const Change *change = &order->change;
    Settings settings = {.learning = model_view(*model)->settings};
    Rename rename = {change->from, change->to};
    Operation operation = {.renames = &rename, .rename_count = change->from != NULL};
    if (order->batch.kind == KIND_SETTINGS) {
        TRY(settings_assign(&settings, change->settings, change->setting_count, error));
        operation.settings = &settings.learning;
    } else if (order->batch.kind == KIND_TEACH) {
        TRY(add_lessons(environment->cache, order->batch.id, &arena, &operation, error));
    } else if (!change->from) {
        TRY(add_moves(environment->cache, order, *model, &arena, &operation, error));
    }
    return apply(environment, &operation, model, outcome, error);
}

Status apply_removal(Environment *environment, const FrameId *ids, size_t count, Model **model,
                     Outcome *outcome, Error *error) {
    const ModelView *view = model_view(*model);
    AUTO_FREE Move *moves = NEW(Move, view->frame_count);
    Operation operation = {.moves = moves};
    for (size_t i = 0; i < view->frame_count; i++)
        if (ids_contain(ids, count, view->frames[i].id))
            moves[operation.move_count++] = (Move){view->frames[i].id, NULL};
    return apply(environment, &operation, model, outcome, error);
}
