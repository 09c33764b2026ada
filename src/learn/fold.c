/* The projection of a decision function onto the span of the kept vectors is the function in that
 * span that has the same values at them: K c = (what the dropped vectors added there). Conjugate
 * gradients solve that in a few passes over K, where a factorisation would take a pass for each
 * vector, and stopping early keeps the weights small where K is nearly singular. */
#include "learn/fold.h"

#include "learn/loops.h"
#include "learn/solve.h"

#include <string.h>

/* Root mean square errors in decision values, whose margin is 1. */
#define TOLERANCE 0.003
#define ACCEPTABLE 0.1
enum {
    MOST_PASSES = 60
};

static double dot(const float *a, const float *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

/* Adds to `weights` the c for which K c is `residual`, which it uses up. Returns whether it
 * came near enough, which it may not if the kernel is indefinite. */
static bool add_solution(const float *square, size_t count, float *residual, float *weights) {
    const LearnLoops *run = loops();
    AUTO_FREE float *direction = memory_copy(residual, count, sizeof(float));
    AUTO_FREE float *image = NEW(float, count);
    double error = dot(residual, residual, count);
    for (int pass = 0; pass < MOST_PASSES && error > TOLERANCE * TOLERANCE * (double)count;
         pass++) {
        memset(image, 0, count * sizeof *image);
        run->add_rows(image, square, count, direction, count, count);
        double curvature = dot(direction, image, count);
        if (!(curvature > 1e-4 * dot(direction, direction, count)))
            break; /* the kernel is singular or indefinite along here */
        float length = (float)(error / curvature);
        run->add_rows(weights, direction, 0, &length, 1, count);
        run->add_rows(residual, image, 0, &(float){-length}, 1, count);
        double before = error;
        error = dot(residual, residual, count);
        for (size_t i = 0; i < count; i++)
            direction[i] = residual[i] + (float)(error / before) * direction[i];
    }
    return error <= ACCEPTABLE * ACCEPTABLE * (double)count;
}

static float signed_weight(const Step *step, const Pair *pair, int blend, size_t i) {
    const float *weights = model_weights(step->model, pair->members[i], blend);
    return i < pair->first_count ? weights[pair->second] : -weights[pair->first];
}

static Status fold_machine(Step *step, const Pair *pair, const Pair *rest, const bool *kept,
                           int blend, Error *error) {
    AUTO_FREE float *residual = NEW(float, rest->count);
    AUTO_MACHINE machine = {.weights = NEW(float, rest->count),
                            .bias = *model_bias(step->model, blend, pair->first, pair->second)};
    bool lost = false;
    for (size_t i = 0, k = 0; i < pair->count; i++) {
        float weight = signed_weight(step, pair, blend, i);
        if (kept[pair->members[i]]) {
            machine.weights[k++] = weight;
        } else if (weight != 0) {
            lost = true;
            for (size_t j = 0; j < rest->count; j++)
                residual[j] +=
                    weight * step_kernel(step, blend, pair->members[i], rest->members[j]);
        }
    }
    if (!lost)
        return STATUS_OK;
    AUTO_FREE float *square = step_gather(step, blend, rest->members, rest->count, error);
    if (!square)
        return error->status;
    if (!add_solution(square, rest->count, residual, machine.weights)) {
        machine_clear(&machine);
        TRY(machine_solve(step, rest, blend, NULL, &machine, error));
    }
    machine_store(&machine, rest, blend, step->model);
    return STATUS_OK;
}

static Status fold_pair(Step *step, const Pair *pair, void *context, Error *error) {
    const bool *kept = context;
    AUTO_FREE size_t *members = NEW(size_t, pair->count);
    Pair rest = {.first = pair->first, .second = pair->second, .members = members};
    for (size_t i = 0; i < pair->count; i++)
        if (kept[pair->members[i]]) {
            members[rest.count++] = pair->members[i];
            rest.first_count += i < pair->first_count;
        }
    for (int blend = 0; blend < kernel_blends(step->model->cues); blend++)
        TRY(fold_machine(step, pair, &rest, kept, blend, error));
    return STATUS_OK;
}

Status fold_onto(Step *step, const bool *kept, Error *error) {
    Model *model = step->model;
    size_t count = step->start[model->place_count];
    bool shrunk[MODEL_MAX_PLACES] = {0};
    for (size_t i = 0; i < count; i++)
        shrunk[model->members[step->order[i]].place] |= !kept[step->order[i]];
    TRY(step_for_pairs_of(step, shrunk, fold_pair, (void *)kept, error));
    for (size_t i = 0; i < count; i++)
        model->members[step->order[i]].role = kept[step->order[i]] ? MEMBER_VECTOR : MEMBER_DROPPED;
    return STATUS_OK;
}
