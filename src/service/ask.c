#include "service/ask.h"

#include "service/inbox.h"
#include "service/names.h"
#include "service/robots.h"
#include "service/snapshot.h"
#include "service/workspaces.h"

typedef struct {
    Environment *environment;
    const Snapshot *snapshot;
    const Question *question;
    Time time;
    float *distances;
    Prediction prediction;
    ServiceCounts counts;
} Asking;

static Guess guess_of(const Asking *asking, Candidate candidate, Arena *arena) {
    const Place *places = asking->snapshot->view->places;
    return (Guess){candidate.place < 0 ? NULL : arena_text(arena, places[candidate.place].name),
                   candidate.probability};
}

static void keep_for_review(const Asking *asking, const Frame *frame, Workspace *workspace) {
    Environment *environment = asking->environment;
    if (!environment_options(environment).review || !inbox_has_room(environment->inbox))
        return;
    /* Most frames are recognised, so a thumbnail is made only now, at the cost of a second look. */
    Description description = {0};
    if (!recipe_describe(environment->recipe, workspace->describer, frame, true, &description, NULL,
                         &(Error){0}))
        inbox_post(environment->inbox, asking->question->robot, asking->time, &description);
    description_clear(&description);
}

static Status predict(Asking *asking, Workspace *workspace, bool *blank, Error *error) {
    Timings *timings = &asking->counts.predicting;
    Description *description = &workspace->description;
    AUTO_CLAIM claim = {&asking->environment->service->decoding,
                        .patience = PREDICTION_PATIENCE_SECONDS};
    Frame frame = asking->question->frame;
    frame.picture.claim = &claim;
    TRY(recipe_describe(asking->environment->recipe, workspace->describer, &frame, false,
                        description, timings, error));
    *blank = description->blank;
    if (*blank)
        return STATUS_OK;
    double lap = clock_seconds();
    TRY(bank_measure(asking->snapshot->bank, buffer_bytes(&description->descriptor),
                     workspace->partner, asking->distances, error));
    lap = timings_lap(timings, STAGE_DISTANCES, lap);
    model_predict(asking->snapshot->model, asking->distances, &asking->prediction);
    timings_lap(timings, STAGE_DECIDE, lap);
    if (!asking->prediction.recognised)
        keep_for_review(asking, &frame, workspace);
    return STATUS_OK;
}

static void explain(const Asking *asking, size_t rank, Arena *arena, Explanation *out) {
    const Prediction *prediction = &asking->prediction;
    int rival = prediction->count > 1 ? prediction->candidates[!rank].place : -1;
    Evidence evidence[ANSWER_EVIDENCE];
    out->place = guess_of(asking, prediction->candidates[rank], arena).place;
    out->count =
        model_explain(asking->snapshot->model, asking->distances,
                      prediction->candidates[rank].place, rival, evidence, ANSWER_EVIDENCE);
    for (size_t i = 0; i < out->count; i++) {
        const Vector *vector = &asking->snapshot->vectors[evidence[i].vector];
        out->evidence[i].vector = vector_copy(asking->environment, vector, arena);
        out->evidence[i].similarity = evidence[i].similarity;
        out->evidence[i].contribution = evidence[i].contribution;
    }
}

static void write_answer(const Asking *asking, Arena *arena, Answer *out) {
    const Prediction *prediction = &asking->prediction;
    for (size_t i = 0; i < prediction->count && i < ANSWER_CANDIDATES; i++)
        out->candidates[out->candidate_count++] =
            guess_of(asking, prediction->candidates[i], arena);
    out->best = out->candidates[0];
    if (!prediction->recognised)
        out->best.place = NULL;
    if (asking->question->explain)
        for (size_t i = 0; i < prediction->count && i < COUNT_OF(out->explanations); i++)
            explain(asking, i, arena, &out->explanations[out->explanation_count++]);
}

static Status answer(Environment *environment, const Question *question, Robot *robot, Arena *arena,
                     Answer *out, Timings *timings, Error *error) {
    Workspace *workspace;
    TRY(workspace_borrow(environment, &workspace, error));
    AUTO(Snapshot) *snapshot = snapshot_current(environment);
    AUTO_FREE float *distances =
        NEW(float, recipe_cues(environment->recipe).count * snapshot->view->vector_count);
    Asking asking = {environment, snapshot, question,
                     question->time == TIME_NONE ? time_now() : question->time,
                     .distances = distances};
    *out = (Answer){.version = snapshot->version};
    Status status = predict(&asking, workspace, &out->blank, error);
    workspace_return(environment, workspace);
    TRY(status);

    write_answer(&asking, arena, out);
    if (robot)
        out->tracked = guess_of(
            &asking, robots_track(environment, robot, snapshot, &asking.prediction, asking.time),
            arena);
    asking.counts.predictions = 1;
    asking.counts.unrecognised = !asking.prediction.recognised;
    service_add_counts(environment->service, &asking.counts);
    if (timings)
        timings_add(timings, &asking.counts.predicting);
    return STATUS_OK;
}

Status ask_place(Environment *environment, const Question *question, Arena *arena, Answer *out,
                 Timings *timings, Error *error) {
    pool_note_urgent_work(environment->service->pool);
    Robot *robot = NULL;
    TRY(name_check("robot's name", question->robot, NAME_MAX_BYTES, error));
    if (question->robot)
        TRY(robots_enter(environment->robots, question->robot, &robot, error));
    Status status = answer(environment, question, robot, arena, out, timings, error);
    if (robot)
        robots_leave(environment->robots, robot);
    return status;
}
