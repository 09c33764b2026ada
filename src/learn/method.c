#include "learn/method.h"

#include "base/clock.h"
#include "learn/fit.h"
#include "learn/fold.h"
#include "learn/reduce.h"
#include "learn/solve.h"

enum {
    STEP_SIZE = 1000
};

typedef struct {
    bool errors_only;  /* trains on the lessons that it got wrong, once enough have gathered */
    MemberRole others; /* what becomes of a frame that is not a support vector */
    bool reduces;
} Method;

static const Method methods[METHOD_COUNT] = {
    [METHOD_MEMORY_CONTROLLED] = {.others = MEMBER_DROPPED, .reduces = true},
    [METHOD_FIXED_PARTITION] = {.others = MEMBER_DROPPED},
    [METHOD_ERROR_DRIVEN] = {.errors_only = true, .others = MEMBER_DROPPED},
    [METHOD_BATCH] = {.others = MEMBER_STORED},
};

static const Method *method_of(const Model *model) {
    return &methods[model->view.settings.method];
}

size_t method_step_size(const Model *model) {
    return method_of(model)->others == MEMBER_STORED ? SIZE_MAX : STEP_SIZE;
}

bool method_admit(Step *step, const Verdict *verdicts) {
    Model *model = step->model;
    bool errors_only = method_of(model)->errors_only, known[MODEL_MAX_PLACES] = {0},
         new_place = false;
    int64_t waiting = 0;
    for (size_t i = 0; i < model->member_count; i++) {
        Member *member = &model->members[i];
        if (i < step->first_new)
            known[member->place] = true;
        else if (errors_only && verdicts[i - step->first_new].guess == member->place)
            member->role = MEMBER_DROPPED;
        new_place |= !known[member->place];
        waiting += member->role == MEMBER_WAITING;
    }
    /* A new place cannot wait: it exists only through its vectors. */
    if (errors_only && !new_place && waiting < model->view.settings.errors_per_update)
        return false;
    for (size_t i = 0; i < model->member_count; i++)
        if (model->members[i].role == MEMBER_WAITING) {
            model->members[i].role = MEMBER_VECTOR;
            step->changed[model->members[i].place] = true;
        }
    return true;
}

static bool has_weight(const Step *step, size_t member) {
    const Model *model = step->model;
    for (int blend = 0; blend < kernel_blends(model->cues); blend++)
        for (size_t rival = 0; rival < model->place_count; rival++)
            if (step_place_size(step, rival) && model_weights(model, member, blend)[rival] != 0)
                return true;
    return false;
}

/* A place with no rival has no support vectors, and keeps every frame until it has one. */
static void mark_support_vectors(const Step *step, bool *kept) {
    for (size_t place = 0; place < step->model->place_count; place++) {
        bool any = false;
        for (size_t i = step->start[place]; i < step->start[place + 1]; i++)
            any |= kept[step->order[i]] = has_weight(step, step->order[i]);
        for (size_t i = step->start[place]; !any && i < step->start[place + 1]; i++)
            kept[step->order[i]] = true;
    }
}

static Status choose_vectors(Step *step, Error *error) {
    Model *model = step->model;
    const Method *method = method_of(model);
    AUTO_FREE bool *kept = NEW(bool, model->member_count);
    if (model_is_guarded(model)) {
        TRY(reduce_by_decisions(step, kept, error));
        return fold_onto(step, kept, error);
    }
    mark_support_vectors(step, kept);
    bool taught = step->first_new < model->member_count;
    if (method->reduces && taught) {
        TRY(reduce_by_span(step, kept, error));
        return fold_onto(step, kept, error);
    }
    MemberRole others = taught || method->others == MEMBER_STORED ? method->others : MEMBER_VECTOR;
    for (size_t i = 0; i < step->start[model->place_count]; i++)
        model->members[step->order[i]].role = kept[step->order[i]] ? MEMBER_VECTOR : others;
    return STATUS_OK;
}

Status method_train(Step *step, Timings *timings, Error *error) {
    double since = clock_seconds();
    TRY(solve_changed_pairs(step, error));
    since = timings_lap(timings, STAGE_SOLVE, since);
    TRY(choose_vectors(step, error));
    fit_impostor(step);
    timings_lap(timings, STAGE_REDUCE, since);
    return STATUS_OK;
}
