#include "service/foresee.h"

#include "base/ids.h"
#include "base/text.h"
#include "service/compare.h"
#include "service/match.h"
#include "service/tallies.h"
#include "store/chain.h"
#include "store/frames.h"
#include "store/versions.h"

#include <inttypes.h>

typedef struct {
    Environment *environment;
    const Snapshot *current;
    Change *change;
    Batch *batch;
    Arena *arena;
    Replay *replay;
    int64_t touched[MODEL_MAX_PLACES]; /* vectors, by the current model's places */
} Outlook;

#define DESCRIBE(outlook, ...) \
    ((outlook)->batch->detail = arena_adopt((outlook)->arena, text_format(__VA_ARGS__)))

static int64_t touch_matching(Outlook *outlook, const Match *match) {
    const Snapshot *current = outlook->current;
    Matcher matcher = matcher_create(match, current->model, outlook->arena);
    int64_t count = 0;
    for (size_t i = 0; i < current->view->vector_count; i++) {
        int place = current->view->vectors[i].place;
        bool accepted = matcher_accepts(&matcher, &current->vectors[i].frame, place);
        outlook->touched[place] += accepted;
        count += accepted;
    }
    return count;
}

static Status require_place(const Outlook *outlook, const char *place, Error *error) {
    if (place && model_find_place(outlook->current->model, place) < 0)
        return error_set(error, STATUS_NOT_FOUND, "%s has no place \"%s\"",
                         outlook->environment->name, place);
    return STATUS_OK;
}

static Status foresee_place(Outlook *outlook, Error *error) {
    const char *from = outlook->change->from, *to = outlook->change->to;
    TRY(require_place(outlook, from, error));
    Match match = MATCH_ALL;
    match.place = from;
    touch_matching(outlook, &match);
    if (!to)
        DESCRIBE(outlook, "deletes the place \"%s\"", from);
    else if (model_find_place(outlook->current->model, to) < 0 || text_same_name(from, to))
        DESCRIBE(outlook, "renames \"%s\" to \"%s\"", from, to);
    else
        DESCRIBE(outlook, "merges \"%s\" into \"%s\"", from, to);
    return STATUS_OK;
}

static Status foresee_correction(Outlook *outlook, Error *error) {
    const Change *change = outlook->change;
    if (change->from)
        return foresee_place(outlook, error);
    TRY(require_place(outlook, change->match.place, error));
    const FrameId *held = model_held_ids(outlook->current->model, outlook->arena);
    for (size_t i = 0; i < change->match.id_count; i++)
        if (!ids_contain(held, outlook->current->view->frame_count, change->match.ids[i]))
            return error_set(error, STATUS_NOT_FOUND, "the current version has no vector %" PRId64,
                             change->match.ids[i]);
    int64_t count = touch_matching(outlook, &change->match);
    const char *noun = count == 1 ? "vector" : "vectors";
    if (change->to)
        DESCRIBE(outlook, "relabels %" PRId64 " %s as \"%s\"", count, noun, change->to);
    else
        DESCRIBE(outlook, "deletes %" PRId64 " %s", count, noun);
    return STATUS_OK;
}

/* A frame that is no longer stored can be erased too, since traces of it may be. A picture that was
 * sent twice is stored twice, and a replay would bring back the copy that is no vector now. */
static Status foresee_erasure(Outlook *outlook, Error *error) {
    FrameId id = outlook->change->target;
    if (id < 1 || id > environment_standing(outlook->environment).last_frame)
        return error_set(error, STATUS_NOT_FOUND, "there has never been a frame %" PRId64, id);
    USE_STORE(outlook->environment, error);
    Match *match = &outlook->change->match;
    FrameId *ids;
    TRY(frames_list_copies(store, id, outlook->arena, &ids, &match->id_count, error));
    match->ids = ids;
    touch_matching(outlook, match);
    size_t copies = match->id_count - 1;
    if (copies)
        DESCRIBE(outlook, "erases frame %" PRId64 " and %zu %s of it", id, copies,
                 copies == 1 ? "copy" : "copies");
    else
        DESCRIBE(outlook, "erases frame %" PRId64, id);
    return STATUS_OK;
}

static Status foresee_rollback(Outlook *outlook, Error *error) {
    USE_STORE(outlook->environment, error);
    int64_t *version = &outlook->replay->version;
    *version = outlook->change->target;
    if (outlook->change->match.until != TIME_NONE)
        TRY(versions_find_by_time(store, outlook->change->match.until, version, error));
    AUTO(Model) *target = NULL;
    TRY(versions_load(store, *version, recipe_cues(outlook->environment->recipe), &target, NULL,
                      error));
    Comparison comparison = compare_models(outlook->current->model, target, outlook->arena);
    for (size_t i = 0; i < outlook->current->view->place_count; i++)
        outlook->touched[i] = comparison.places[i].lost;
    outlook->batch->version = *version;
    outlook->batch->gained = comparison.gained;
    outlook->batch->lost = comparison.lost;
    DESCRIBE(outlook, "goes back to version %" PRId64, *version);
    return STATUS_OK;
}

static bool is_wanted(const Link *link, const Match *match) {
    if (!link->batch || link->retracted || link->kind == KIND_RETRACTION)
        return false;
    if (!match->robot)
        return link->batch == match->batch;
    return link->kind == KIND_TEACH && text_equal(link->robot, match->robot) &&
           link->time >= match->since;
}

static Status explain_nothing_to_retract(Database *store, const Match *match, Error *error) {
    if (match->robot)
        return error_set(error, STATUS_NOT_FOUND,
                         "nothing that \"%s\" taught in that time is in effect; check the name "
                         "and the time",
                         match->robot);
    AUTO_ARENA arena = {0};
    Batch batch;
    TRY(batches_get(store, match->batch, &arena, &batch, error));
    if (batch.state == STATE_LEARNED || batch.state == STATE_SKIPPED)
        return error_set(error, STATUS_CONFLICT, "batch %" PRId64 " is %s", batch.id,
                         batch.kind == KIND_ERASURE
                             ? "an erasure, which cannot be undone"
                             : "itself an undoing; to undo it, roll back to the version before it");
    return error_set(error, STATUS_CONFLICT, "batch %" PRId64 " is %s, so it is not in effect%s",
                     batch.id, batch_states[batch.state],
                     batch.state == STATE_HELD ? "; reject it instead" : "");
}

/* Finds the newest version before link `first`, if all that follows it can be applied again. */
static void plan_replay(Outlook *outlook, const Link *chain, size_t count, size_t first) {
    size_t start = first;
    while (start && chain[start - 1].version < 0)
        start--;
    if (!start)
        return;
    Replay replay = {chain[start - 1].version, ARENA_NEW(outlook->arena, int64_t, count), 0};
    for (size_t i = start; i < count; i++) {
        if (chain[i].retracted || is_wanted(&chain[i], &outlook->change->match))
            continue;
        if (!chain[i].replayable)
            return;
        replay.batches[replay.batch_count++] = chain[i].batch;
    }
    *outlook->replay = replay;
}

static void touch_retracted(Outlook *outlook) {
    const Snapshot *current = outlook->current;
    const Batch *batch = outlook->batch;
    for (size_t i = 0; i < current->view->vector_count; i++)
        outlook->touched[current->view->vectors[i].place] +=
            ids_contain(batch->retracted, batch->retracted_count, current->vectors[i].frame.batch);
}

static Status foresee_retraction(Outlook *outlook, Error *error) {
    USE_STORE(outlook->environment, error);
    const Match *match = &outlook->change->match;
    Batch *batch = outlook->batch;
    Link *chain;
    size_t count, first = 0;
    TRY(chain_load(store, outlook->arena, &chain, &count, error));
    batch->retracted = ARENA_NEW(outlook->arena, int64_t, count);
    batch->retracted_count = 0;
    for (size_t i = count; i--;)
        if (is_wanted(&chain[i], match))
            batch->retracted[batch->retracted_count++] = chain[first = i].batch;
    if (!batch->retracted_count)
        return explain_nothing_to_retract(store, match, error);
    qsort(batch->retracted, batch->retracted_count, sizeof(int64_t), ids_compare);
    touch_retracted(outlook);

    plan_replay(outlook, chain, count, first);
    batch->replayed = outlook->replay->version >= 0;
    if (!batch->replayed && chain[first].kind != KIND_TEACH)
        return error_set(error, STATUS_CONFLICT,
                         "batch %" PRId64 " is too old to replay the history without; roll back, "
                         "or make the opposite change",
                         match->batch);
    const char *how = batch->replayed ? "by replay" : "by dropping the vectors";
    if (match->robot)
        DESCRIBE(outlook, "retracts what \"%s\" taught, %s", match->robot, how);
    else
        DESCRIBE(outlook, "retracts batch %" PRId64 ", %s", match->batch, how);
    return STATUS_OK;
}

static Status foresee_settings(Outlook *outlook, Error *error) {
    (void)error;
    const char *said = "sets";
    for (size_t i = 0; i < outlook->change->setting_count; i++) {
        const Assignment *setting = &outlook->change->settings[i];
        said =
            DESCRIBE(outlook, "%s%s %s to %s", said, i ? "," : "", setting->name, setting->value);
    }
    return STATUS_OK;
}

static Status (*const foreseers[KIND_COUNT])(Outlook *, Error *) = {
    [KIND_CORRECTION] = foresee_correction, [KIND_SETTINGS] = foresee_settings,
    [KIND_ROLLBACK] = foresee_rollback,     [KIND_RETRACTION] = foresee_retraction,
    [KIND_ERASURE] = foresee_erasure,
};

Status foresee(Environment *environment, const Snapshot *current, Order *order, Arena *arena,
               Replay *replay, Error *error) {
    Batch *batch = &order->batch;
    Outlook outlook = {environment, current, &order->change, batch, arena, replay, {0}};
    *replay = (Replay){.version = -1};
    batch->version = current->version;
    TRY(foreseers[batch->kind](&outlook, error));
    Tallies tallies = {.model = current->model, .arena = arena};
    for (size_t i = 0; i < current->view->place_count; i++)
        if (outlook.touched[i])
            TRY(tallies_add(&tallies, current->view->places[i].name, outlook.touched[i], error));
    tallies_finish(&tallies, batch);
    return STATUS_OK;
}
