#include "learn/edit.h"

#include "base/clock.h"
#include "base/text.h"
#include "learn/fit.h"
#include "learn/method.h"

#include <string.h>

/* Returns whether a place took a new name. That, unlike a merger, leaves the machines alone. */
static bool rename_place(Step *step, const Rename *rename) {
    Model *model = step->model;
    int from = model_find_place(model, rename->from);
    int to = rename->to ? model_find_place(model, rename->to) : -1;
    if (from < 0)
        return false;
    if (rename->to && (to < 0 || to == from)) {
        AUTO_FREE char *old = (char *)model->places[from].name;
        free(model->keys[from]);
        model->places[from].name = text_trim(rename->to);
        model->keys[from] = text_fold(rename->to);
        return strcmp(old, model->places[from].name) != 0;
    }
    for (size_t i = 0; i < model->member_count; i++)
        if (model->members[i].place == from)
            step_move(step, i, to);
    size_t places = model->place_count;
    for (size_t other = 0; to >= 0 && other < places; other++)
        model->adjoins[other * places + to] = model->adjoins[to * places + other] |=
            model->adjoins[from * places + other];
    if (to >= 0)
        model->places[to].frames_taught += model->places[from].frames_taught;
    model->places[from].frames_taught = 0;
    return false;
}

/* Moves may name new places, so they go to a new draft. */
static Status apply_moves(Step *step, const Operation *operation, Error *error) {
    AUTO(Model) *before = TAKE(step->model);
    AUTO_FREE const char **names = NEW(const char *, operation->move_count);
    AUTO_FREE int *places = NEW(int, operation->move_count);
    for (size_t m = 0; m < operation->move_count; m++)
        names[m] = operation->moves[m].place;
    TRY(model_draft(before, 0, names, operation->move_count, places, &step->model, error));
    for (size_t m = 0; m < operation->move_count; m++)
        for (size_t i = 0; i < step->model->member_count; i++)
            if (step->model->members[i].id == operation->moves[m].frame)
                step_move(step, i, places[m]);
    return STATUS_OK;
}

/* Errors that wait under the error-driven method are learned now if their place has nothing else,
 * or if the method is no longer that one. */
static void admit_stranded(Step *step) {
    Model *model = step->model;
    step_group(step);
    for (size_t i = 0; i < model->member_count; i++) {
        Member *member = &model->members[i];
        if (member->role == MEMBER_WAITING && (model->view.settings.method != METHOD_ERROR_DRIVEN ||
                                               !step_place_size(step, member->place))) {
            member->role = MEMBER_VECTOR;
            step->changed[member->place] = true;
        }
    }
}

static Status retrain(Step *step, bool refit, Distances *distances, Timings *timings,
                      Error *error) {
    /* Dropped frames may have been erased, so they must go before anything is measured. */
    AUTO(Model) *edited = TAKE(step->model);
    TRY(model_draft(edited, 0, NULL, 0, NULL, &step->model, error));
    step->first_new = step->model->member_count;
    admit_stranded(step);
    step_group(step);

    double since = clock_seconds();
    TRY(step_measure(step, distances, error));
    since = timings_lap(timings, STAGE_DISTANCES, since);
    if (refit)
        fit_kernel(step, true);
    TRY(step_compute_gram(step, error));
    timings_lap(timings, STAGE_SOLVE, since);
    return method_train(step, timings, error);
}

Status edit_apply(Model *parent, const Operation *operation, Distances *distances, Pool *pool,
                  Model **out, Timings *timings, Error *error) {
    if (!operation->settings && !operation->rename_count && !operation->move_count) {
        *out = model_retain(parent);
        return STATUS_OK;
    }
    AUTO_STEP step = {.pool = pool};
    TRY(model_draft(parent, 0, NULL, 0, NULL, &step.model, error));
    const LearnSettings *old = &parent->view.settings;
    const LearnSettings *new = operation->settings ? operation->settings : old;
    step.model->view.settings = *new;
    bool changed = settings_differ(learn_settings, old, new);
    for (size_t i = 0; i < operation->rename_count; i++)
        changed |= rename_place(&step, &operation->renames[i]);
    TRY(apply_moves(&step, operation, error));

    bool refit = new->cost != old->cost || new->gamma != old->gamma || new->method != old->method;
    bool stale = refit || (model_is_guarded(step.model) &&
                           (int64_t)parent->view.vector_count > new->max_vectors);
    for (size_t place = 0; place < step.model->place_count; place++)
        stale |= step.changed[place];
    if (stale && parent->member_count)
        TRY(retrain(&step, refit, distances, timings, error));
    model_seal(step.model);
    *out = model_retain(changed || stale ? step.model : parent);
    return STATUS_OK;
}
