/* A stored model that is accepted must answer, learn, and be stored again. The input is a byte that
 * chooses the cues, and the model. */
#include "fuzz.h"

#include "learn/tracker.h"

#include <math.h>

static const Cues kinds[] = {{1, -1, false}, {4, 2, false}, {1, -1, true}};

/* Frames lie on a circle, at an angle that their id gives. */
static float distance(FrameId a, FrameId b, int cue) {
    return 1 - cosf((float)(a % 1000 - b % 1000) * 0.1F * (float)(cue + 1));
}

static Status measure(void *context, const FrameId *frames, size_t count, size_t first,
                      float *const *rows, Error *error) {
    (void)error;
    for (size_t i = first; i < count; i++)
        for (int cue = 0; cue < ((const Cues *)context)->count; cue++)
            for (size_t j = 0; j < i; j++)
                rows[i][cue * i + j] = distance(frames[i], frames[j], cue);
    return STATUS_OK;
}

static void ask(const Model *model, Cues cues, Tracker *tracker, Time time) {
    const ModelView *view = model_view(model);
    AUTO_FREE float *distances = NEW(float, cues.count * view->vector_count);
    for (int cue = 0; cue < cues.count; cue++)
        for (size_t i = 0; i < view->vector_count; i++)
            distances[cue * view->vector_count + i] = distance(view->vectors[i].id, 3, cue);
    Prediction prediction;
    model_predict(model, distances, &prediction);
    double total = 0;
    for (size_t i = 0; i < prediction.count; i++)
        total += prediction.candidates[i].probability;
    Candidate tracked = tracker_update(tracker, model, &prediction, time);
    if (!isfinite(tracked.probability) || (prediction.count && !(fabs(total - 1) < 1e-3)))
        abort();
    Evidence evidence[3];
    if (prediction.count)
        model_explain(model, distances, prediction.candidates[0].place,
                      prediction.count > 1 ? prediction.candidates[1].place : -1, evidence,
                      COUNT_OF(evidence));
}

static FrameId unused_id(const ModelView *view, FrameId from) {
    for (size_t i = 0; i < view->frame_count; i++)
        if (view->frames[i].id == from)
            return unused_id(view, from + 1);
    return from;
}

/* Teaches a known place and a new one and, if `correct`, moves a frame to the new one. */
static Model *teach(Model *parent, Cues cues, bool correct) {
    const ModelView *view = model_view(parent);
    Lesson lessons[6];
    for (size_t i = 0; i < COUNT_OF(lessons); i++)
        lessons[i] = (Lesson){unused_id(view, i ? lessons[i - 1].frame + 7 : 1),
                              i < 3 && view->place_count ? view->places[0].name : "attic", "r"};
    Operation operation = {.lessons = lessons,
                           .lesson_count = COUNT_OF(lessons),
                           .moves = &(Move){view->frame_count ? view->frames[0].id : 0, "attic"},
                           .move_count = correct};
    AUTO(Distances) *distances = distances_create(cues.count, measure, &cues);
    __attribute__((cleanup(outcome_clear))) Outcome outcome = {0};
    Model *next;
    return model_apply(parent, &operation, distances, NULL, &next, &outcome, &(Error){0}) ? NULL
                                                                                          : next;
}

static void require_storable(const Model *model, Cues cues) {
    AUTO_BUFFER stored = {0};
    AUTO(Model) *again = NULL;
    model_encode(model, &stored);
    if (model_decode(buffer_bytes(&stored), cues, &again, &(Error){0}))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size)
        return 0;
    Cues cues = kinds[*data % COUNT_OF(kinds)];
    AUTO(Model) *model = NULL;
    if (model_decode((Bytes){data + 1, size - 1}, cues, &model, &(Error){0}))
        return 0;
    AUTO(Tracker) *tracker = tracker_create();
    ask(model, cues, tracker, 0);
    AUTO(Model) *next = teach(model, cues, *data & 0x80);
    if (next) {
        ask(next, cues, tracker, TIME_SECOND);
        require_storable(next, cues);
    }
    return 0;
}
