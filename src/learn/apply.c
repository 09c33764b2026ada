/* The one step from model to model: edit, then teach in interleaved steps of bounded size. */
#include "learn/edit.h"
#include "learn/fit.h"
#include "learn/labels.h"
#include "learn/method.h"

#include "base/clock.h"
#include "base/text.h"

/* Frames from other robots age a vector too, but slowly, so that a camera used now and then keeps
 * its vectors and one that has left the fleet does not keep them for ever. */
#define AGEING_BY_OTHERS 0.02F

/* A vector is young again when it is the nearest to a lesson of its place, and at least this like
 * it. */
#define CONFIRMING_LIKENESS 0.65F

/* Step k of `steps` takes lessons k, k + steps, and so on, which spreads each over the route. */
typedef struct {
    const Operation *operation;
    size_t steps;
    Distances *distances;
    Pool *pool;
    Outcome *outcome;
} Course;

static size_t lessons_in_step(const Course *course, size_t k) {
    return (course->operation->lesson_count - k + course->steps - 1) / course->steps;
}

/* Drafts a model with step k's lessons waiting in it, and gives the parent's verdicts on them. */
static Status open_step(const Course *course, size_t k, const Model *parent, Step *step,
                        Verdict **verdicts, Error *error) {
    const Lesson *lessons = course->operation->lessons + k;
    size_t count = lessons_in_step(course, k);
    AUTO_FREE const char **names = NEW(const char *, count);
    AUTO_FREE int *places = NEW(int, count);
    for (size_t i = 0; i < count; i++)
        names[i] = lessons[i * course->steps].place;
    *step = (Step){.pool = course->pool, .first_new = parent->member_count};
    TRY(model_draft(parent, count, names, count, places, &step->model, error));
    for (size_t i = 0; i < count; i++) {
        const Lesson *lesson = &lessons[i * course->steps];
        step->model->members[step->model->member_count++] =
            (Member){.id = lesson->frame,
                     .robot = text_hash(lesson->robot),
                     .place = places[i],
                     .role = MEMBER_WAITING};
    }

    Timings *timings = &course->outcome->timings;
    double since = clock_seconds();
    TRY(step_measure(step, course->distances, error));
    since = timings_lap(timings, STAGE_DISTANCES, since);
    *verdicts = NEW(Verdict, count);
    TRY(assess_lessons(parent, step, *verdicts, error));
    timings_lap(timings, STAGE_DECIDE, since);
    return STATUS_OK;
}

/* Counts the lessons as taught, ages the frames before them, and notes which places adjoin. */
static void count_lessons(Step *step, const Verdict *verdicts) {
    Model *model = step->model;
    for (size_t i = step->first_new; i < model->member_count; i++) {
        const Member *lesson = &model->members[i];
        model->frames_taught++;
        model->places[lesson->place].frames_taught++;
        for (Member *old = model->members; old < model->members + step->first_new; old++)
            if (old->place == lesson->place)
                old->age += old->robot == lesson->robot ? 1 : AGEING_BY_OTHERS;
        if (i > step->first_new && lesson[-1].robot == lesson->robot)
            model->adjoins[lesson[-1].place * model->place_count + lesson->place] =
                model->adjoins[lesson->place * model->place_count + lesson[-1].place] = true;
    }
    for (size_t i = 0; i < model->member_count - step->first_new; i++)
        if (verdicts[i].own.likeness > CONFIRMING_LIKENESS)
            model->members[verdicts[i].own.nearest].age = 0;
}

static Status learn(Step *step, const Verdict *verdicts, Outcome *outcome, Error *error) {
    double since = clock_seconds();
    count_lessons(step, verdicts);
    if (!method_admit(step, verdicts))
        return STATUS_OK;
    step_group(step);
    fit_kernel(step, false);
    TRY(step_compute_gram(step, error));
    if (model_is_guarded(step->model)) {
        AUTO_FREE bool *trusted = NEW(bool, step->model->member_count);
        outcome->flagged |= labels_retire_stale(step, verdicts, trusted);
        TRY(labels_set_aside(step, trusted, outcome, error));
    }
    timings_lap(&outcome->timings, STAGE_SOLVE, since);
    return method_train(step, &outcome->timings, error);
}

/* Replaces `*model` with what step k makes of it, unless the novelty gate skips the step. */
static Status take_step(const Course *course, size_t k, Model **model, Error *error) {
    AUTO_STEP step = {0};
    AUTO_FREE Verdict *verdicts = NULL;
    TRY(open_step(course, k, *model, &step, &verdicts, error));
    if (k == 0)
        assess_record(*model, &step, verdicts, course->outcome);
    bool wanted = !model_is_guarded(*model);
    for (size_t i = 0; i < step.model->member_count - step.first_new; i++)
        wanted |= verdicts[i].novel;
    if (!wanted)
        return STATUS_OK;
    TRY(learn(&step, verdicts, course->outcome, error));
    model_seal(step.model);
    model_release(*model);
    *model = TAKE(step.model);
    return STATUS_OK;
}

static Status teach(Course *course, Model **model, Error *error) {
    size_t lessons = course->operation->lesson_count;
    course->steps = (lessons - 1) / method_step_size(*model) + 1;

    /* The record is of the model before any of the batch, so later steps are judged first. */
    for (size_t k = 1; k < course->steps; k++) {
        if (!(*model)->place_count) {
            course->outcome->novelty += (double)lessons_in_step(course, k);
            continue;
        }
        AUTO_STEP step = {0};
        AUTO_FREE Verdict *verdicts = NULL;
        TRY(open_step(course, k, *model, &step, &verdicts, error));
        assess_record(*model, &step, verdicts, course->outcome);
    }
    AUTO(Model) *untaught = model_retain(*model);
    for (size_t k = 0; k < course->steps; k++)
        TRY(take_step(course, k, model, error));
    assess_finish(course->outcome, lessons);
    course->outcome->skipped = *model == untaught;
    return STATUS_OK;
}

/* Vectors keep their order from model to model, so one pass finds those in common. */
static size_t count_common_vectors(const Model *parent, const Model *child) {
    size_t common = 0, at = 0;
    for (size_t i = 0; i < child->member_count; i++) {
        while (at < parent->member_count && parent->members[at].id != child->members[i].id)
            at++;
        common += at < parent->member_count && parent->members[at].role == MEMBER_VECTOR &&
                  child->members[i].role == MEMBER_VECTOR;
    }
    return common;
}

Status model_apply(Model *parent, const Operation *operation, Distances *distances, Pool *pool,
                   Model **out, Outcome *outcome, Error *error) {
    AUTO(Model) *model = NULL;
    TRY(edit_apply(parent, operation, distances, pool, &model, &outcome->timings, error));
    if (operation->lesson_count)
        TRY(teach(&(Course){operation, 0, distances, pool, outcome}, &model, error));
    size_t common = count_common_vectors(parent, model);
    outcome->changed = model != parent;
    outcome->skipped &= !outcome->changed;
    outcome->gained = model->view.vector_count - common;
    outcome->lost = parent->view.vector_count - common;
    *out = TAKE(model);
    return STATUS_OK;
}

void outcome_clear(Outcome *outcome) {
    for (size_t i = 0; i < outcome->confusion_count; i++) {
        free(outcome->confusions[i].taught);
        free(outcome->confusions[i].guessed);
    }
    free(outcome->confusions);
    free(outcome->set_aside);
    *outcome = (Outcome){0};
}

size_t model_apply_bytes(const Model *model, size_t lessons) {
    size_t step = method_step_size(model), frames = model->member_count + lessons;
    size_t bound = model->view.settings.max_vectors + (lessons < step ? lessons : step);
    if (model_is_guarded(model) && frames > bound && model->member_count <= bound)
        frames = bound;
    /* Triangles of distances and kernel values, and the 20 bytes that the solver takes for each
     * entry of a pair's square. Those solved at once have no more than the whole square. */
    size_t triangles = (model->cues.count + kernel_blends(model->cues)) * sizeof(float) / 2;
    return frames * frames * (triangles + 20) + 3 * model->view.bytes;
}
