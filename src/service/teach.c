/* Teaching whole batches. */
#include "service/teach.h"

#include "base/text.h"
#include "service/gather.h"
#include "service/history.h"
#include "service/housekeeping.h"
#include "service/intake.h"
#include "service/names.h"
#include "service/queue.h"
#include "service/snapshot.h"
#include "service/step.h"
#include "service/tallies.h"
#include "store/batches.h"

#include <inttypes.h>

static Status fill_batch(void *intake, Database *store, const Batch *batch, Error *error) {
    (void)store;
    return intake_store(intake, batch->id, error);
}

/* A mistyped name, the wrong folder, or a camera that sent only black, must not cost a place. */
static Status check_replacement(const char *place, const Batch *batch, const Model *model,
                                Error *error) {
    TRY(name_check_place(place, error));
    for (size_t i = 0; i < batch->place_count; i++)
        if (text_same_name(batch->places[i].name, place))
            return STATUS_OK;
    if (model_find_place(model, place) < 0)
        return error_set(error, STATUS_NOT_FOUND, "there is no place \"%s\" to replace", place);
    return error_set(
        error, STATUS_UNPROCESSABLE,
        "there is nothing to replace \"%s\" with, for this batch has no frame of it%s; "
        "send its new look first, or delete the place",
        place, batch->blank_count ? " that is not blank" : "");
}

static Status draft_batch(const Intake *intake, Arena *arena, Batch *batch, Error *error) {
    const Teaching *teaching = intake->teaching;
    AUTO(Snapshot) *snapshot = snapshot_current(intake->environment);
    Tallies tallies = {.model = snapshot->model, .arena = arena};
    *batch = (Batch){.kind = KIND_TEACH,
                     .robot = teaching->robot,
                     .sequence = teaching->sequence,
                     .blank = ARENA_NEW(arena, FrameNote, teaching->count)};
    for (size_t i = 0; i < teaching->count; i++) {
        const LabelledFrame *frame = &teaching->frames[i];
        if (intake->descriptions[i].blank)
            batch->blank[batch->blank_count++] = (FrameNote){i, frame->name, frame->place};
        else
            TRY(tallies_add(&tallies, frame->place, 1, error));
    }
    tallies_finish(&tallies, batch);
    return teaching->replace ? check_replacement(teaching->replace, batch, snapshot->model, error)
                             : STATUS_OK;
}

/* Finds the batch that the key has already made, or else checks that a new one would be taken.
 * With `batch`, it then submits that. Either way the receipt names the batch. */
static Status offer(Intake *intake, Batch *batch, Job **job, Error *error) {
    Environment *environment = intake->environment;
    const Teaching *teaching = intake->teaching;
    USE_STORE(environment, error);
    if (teaching->key)
        TRY(store_find_receipt(store, &intake->receipt, error));
    if (intake->receipt.batch)
        TRY(queue_rejoin(environment, &intake->receipt.batch, job, error));
    if (intake->receipt.batch)
        return STATUS_OK;
    TRY(queue_admit(environment, teaching->robot, teaching->count, error));
    if (!batch)
        return STATUS_OK;
    Change change = {.from = teaching->replace, .match = MATCH_ALL};
    return queue_submit(
        environment, &(Submission){batch, &change, teaching->wait, fill_batch, intake}, job, error);
}

static Status take_in(Environment *environment, const Teaching *teaching, int64_t *id, Job **job,
                      Timings *timings, Error *error) {
    AUTO_ARENA arena = {0};
    AUTO_INTAKE intake = {environment, teaching, .receipt.key = teaching->key};
    TRY(intake_check(&intake, error));
    if (teaching->key)
        intake_fingerprint(&intake);
    /* The first offer spares describing a repeat, or what would be refused. */
    TRY(offer(&intake, NULL, job, error));
    if (!intake.receipt.batch) {
        Batch batch;
        housekeeping_note_lull(environment);
        TRY(intake_describe(&intake, timings, error));
        TRY(draft_batch(&intake, &arena, &batch, error));
        if (teaching->replace)
            TRY(gather_flush_for_place(environment, teaching->replace, error));
        double start = clock_seconds();
        TRY(offer(&intake, &batch, job, error));
        timings_lap(timings, STAGE_STORE, start);
    }
    *id = intake.receipt.batch;
    return STATUS_OK;
}

Status teach_batch(Environment *environment, const Teaching *teaching, Arena *arena, Batch *out,
                   Timings *timings, Error *error) {
    int64_t id;
    AUTO(Job) *job = NULL;
    TRY(take_in(environment, teaching, &id, &job, timings, error));
    if (job && teaching->wait)
        TRY(queue_wait(environment, job, timings, error));
    return history_batch(environment, id, arena, out, error);
}

static Status settle(Environment *environment, int64_t id, bool approve, Job **job, Error *error) {
    USE_STORE(environment, error);
    AUTO_ARENA arena = {0};
    Order order;
    Batch *batch = &order.batch;
    TRY(environment_check_writable(environment, error));
    TRY(batches_get_order(store, id, &arena, &order, error));
    if (batch->state != STATE_HELD && (batch->state != STATE_FAILED || order.bytes < 0))
        return error_set(error, STATUS_CONFLICT,
                         "batch %" PRId64 " is %s, and does not await approval", id,
                         batch_states[batch->state]);
    if (!approve) {
        batch->state = STATE_REJECTED;
        batch->detail = NULL;
        return step_save_unapplied(environment, batch, error);
    }
    TRY(batches_approve(store, id, error));
    *job = queue_push(environment, batch, false);
    return STATUS_OK;
}

Status teach_settle(Environment *environment, int64_t id, bool approve, Arena *arena, Batch *out,
                    Error *error) {
    AUTO(Job) *job = NULL;
    TRY(settle(environment, id, approve, &job, error));
    if (job)
        TRY(queue_wait(environment, job, NULL, error));
    return history_batch(environment, id, arena, out, error);
}
