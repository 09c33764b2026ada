/* Reduction that looks at the decisions.
 *
 * A place's vectors carry their own part of each of its machines. Pivoted Cholesky takes first the
 * frame that explains most of what is left of those parts, until the error is under tau or every
 * frame of the place is still safely classified. Then it takes the frames that cover new ground,
 * which later rivals may need, up to a floor. Places are reduced one at a time, so the cost grows
 * with the size of a place, not of the model, and a place that has not changed is left alone.
 *
 * Over the cap, the places that want most give way until all fit. Those choose again within their
 * quota, now favouring recent frames and robots that have few. */
#include "learn/reduce.h"

#include "learn/basis.h"
#include "learn/loops.h"

#include <math.h>
#include <string.h>

#define AUTOMATIC_TAU 0.003
#define SAFE_MARGIN 0.25F
#define NEW_GROUND 0.4F /* squared distance in feature space from the span of what is kept */
#define PLACE_FLOOR 25

/* In quotas: at this age a vector counts for half, and soon after for nothing. A new look cannot be
 * told from a corner not visited lately except by waiting, so lower forgets rare views. */
#define FADING_AGE 16.0F

typedef struct {
    Basis basis;
    const Model *model;
    bool *kept;
    float *residuals; /* [rival][frame]: the part of each machine that the pivots do not explain */
    float *gains;     /* [frame]: how much of that it would explain */
    double error, norm;
} Selection;

static void selection_clear(Selection *selection) {
    basis_clear(&selection->basis);
    free(selection->residuals);
    free(selection->gains);
}

static Status selection_start(Selection *selection, const Step *step, size_t place, bool *kept,
                              Error *error) {
    const Model *model = step->model;
    const size_t *members = step->order + step->start[place];
    size_t count = step_place_size(step, place);
    *selection = (Selection){.model = model, .kept = kept};
    selection->residuals = NEW(float, model->place_count *count);
    selection->gains = NEW(float, count);
    TRY(basis_start(&selection->basis, step, members, count, error));
    AUTO_FREE float *square = step_gather(step, BLEND_USUAL, members, count, error);
    if (!square)
        return error->status;

    AUTO_FREE float *weights = NEW(float, count);
    for (size_t rival = 0; rival < model->place_count; rival++) {
        if (rival == place || !step_place_size(step, rival))
            continue;
        float *residual = selection->residuals + rival * count;
        for (size_t i = 0; i < count; i++)
            weights[i] = model_weights(model, members[i], BLEND_USUAL)[rival];
        loops()->add_rows(residual, square, count, weights, count, count);
        for (size_t i = 0; i < count; i++) {
            selection->error += (double)weights[i] * residual[i];
            selection->norm += fabsf(weights[i]); /* its share of |w|^2, at a margin of 1 */
        }
    }
    for (size_t i = 0; i < count; i++)
        kept[members[i]] = false;
    return STATUS_OK;
}

static void compute_gains(Selection *selection) {
    const Basis *basis = &selection->basis;
    memset(selection->gains, 0, basis->count * sizeof(float));
    for (size_t rival = 0; rival < selection->model->place_count; rival++)
        loops()->add_squares(selection->gains, selection->residuals + rival * basis->count,
                             basis->count);
    for (size_t i = 0; i < basis->count; i++)
        selection->gains[i] =
            basis->left[i] > BASIS_SPANNED ? selection->gains[i] / basis->left[i] : 0;
}

static void keep(Selection *selection, size_t pivot) {
    Basis *basis = &selection->basis;
    float length = sqrtf(basis->left[pivot]);
    const float *direction = basis_add(basis, pivot);
    for (size_t rival = 0; rival < selection->model->place_count; rival++) {
        float *residual = selection->residuals + rival * basis->count;
        float along = residual[pivot] / length;
        loops()->add_rows(residual, direction, 0, &(float){-along}, 1, basis->count);
        selection->error -= (double)along * along;
    }
    selection->kept[basis->members[pivot]] = true;
}

/* Of equals, the newest. */
static size_t largest(const float *values, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] >= values[best])
            best = i;
    return best;
}

static bool all_safe(const Selection *selection) {
    const Basis *basis = &selection->basis;
    size_t places = selection->model->place_count;
    for (size_t i = 0; i < basis->count; i++)
        for (size_t rival = 0; basis->left[i] > BASIS_SPANNED && rival < places; rival++) {
            float lost = selection->residuals[rival * basis->count + i];
            float decision = basis->step->decisions[basis->members[i] * places + rival];
            if (lost > 0.01F && decision - lost < SAFE_MARGIN)
                return false;
        }
    return true;
}

size_t reduce_place_floor(const Model *model) {
    size_t share = model->view.settings.max_vectors / (model->place_count ? model->place_count : 1);
    return share < PLACE_FLOOR ? share : PLACE_FLOOR;
}

static void choose_freely(Selection *selection) {
    Basis *basis = &selection->basis;
    double tau = setting_or(selection->model->view.settings.tau, AUTOMATIC_TAU);
    while (selection->error > tau * selection->norm && !all_safe(selection)) {
        compute_gains(selection);
        size_t pivot = largest(selection->gains, basis->count);
        if (!(selection->gains[pivot] > 0))
            break;
        keep(selection, pivot);
    }
    size_t floor = reduce_place_floor(selection->model);
    for (;;) {
        size_t pivot = basis_farthest(basis);
        if (basis->left[pivot] <= (basis->rank < floor ? BASIS_SPANNED : NEW_GROUND))
            break;
        keep(selection, pivot);
    }
}

static void choose_within(Selection *selection, size_t quota) {
    Basis *basis = &selection->basis;
    const Member *members = selection->model->members;
    AUTO_FREE float *robot_share = NEW(float, basis->count);
    while (basis->rank < quota) {
        compute_gains(selection);
        float *worth = selection->gains, best_gain = worth[largest(worth, basis->count)];
        for (size_t i = 0; i < basis->count; i++) {
            float age = members[basis->members[i]].age / (FADING_AGE * (float)quota);
            float ground = basis->left[i] > BASIS_SPANNED ? basis->left[i] : 0;
            worth[i] = ((best_gain > 0 ? worth[i] / best_gain : 0) + ground) /
                       ((1 + age * age * age * age) * (1 + robot_share[i]));
        }
        size_t pivot = largest(worth, basis->count);
        if (!(worth[pivot] > 0))
            break;
        keep(selection, pivot);
        for (size_t i = 0; i < basis->count; i++)
            robot_share[i] +=
                members[basis->members[i]].robot == members[basis->members[pivot]].robot;
    }
}

typedef struct {
    const Step *step;
    bool *kept;
    size_t counts[MODEL_MAX_PLACES]; /* vectors kept */
    size_t quotas[MODEL_MAX_PLACES]; /* all 0 until the cap is found to bind */
} Reduction;

static Status reduce_place(void *context, size_t place, int worker, Error *error) {
    (void)worker;
    Reduction *reduction = context;
    size_t quota = reduction->quotas[place], count = reduction->counts[place];
    if (!count || (quota ? count <= quota : !reduction->step->changed[place]))
        return STATUS_OK;
    __attribute__((cleanup(selection_clear))) Selection selection = {0};
    TRY(selection_start(&selection, reduction->step, place, reduction->kept, error));
    if (quota)
        choose_within(&selection, quota);
    else
        choose_freely(&selection);
    reduction->counts[place] = selection.basis.rank;
    return STATUS_OK;
}

/* Deals the cap out in rounds, one vector to each place that wants more. */
static void deal_quotas(Reduction *reduction, size_t places, size_t cap) {
    while (cap)
        for (size_t place = 0; place < places && cap; place++)
            if (reduction->quotas[place] < reduction->counts[place]) {
                reduction->quotas[place]++;
                cap--;
            }
}

Status reduce_by_decisions(const Step *step, bool *kept, Error *error) {
    size_t places = step->model->place_count, cap = step->model->view.settings.max_vectors;
    Reduction reduction = {.step = step, .kept = kept};
    size_t occupied = 0, total = 0;
    for (size_t place = 0; place < places; place++) {
        reduction.counts[place] = step_place_size(step, place);
        occupied += reduction.counts[place] > 0;
    }
    if (occupied > cap)
        return error_set(error, STATUS_UNPROCESSABLE,
                         "%zu places cannot share max_vectors of %zu; raise it", occupied, cap);
    for (size_t i = 0; i < step->start[places]; i++)
        kept[step->order[i]] = true;

    if (step->first_new < step->model->member_count)
        TRY(pool_run(step->pool, places, reduce_place, &reduction, error));
    for (size_t place = 0; place < places; place++)
        total += reduction.counts[place];
    if (total <= cap)
        return STATUS_OK;
    deal_quotas(&reduction, places, cap);
    return pool_run(step->pool, places, reduce_place, &reduction, error);
}
