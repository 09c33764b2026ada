#include "learn/solve.h"

#include "learn/loops.h"

#include <libsvm/svm.h>
#include <pthread.h>

#define AUTOMATIC_COST 100

static void discard(const char *message) {
    (void)message;
}

static void silence_libsvm(void) {
    svm_set_print_string_function(discard);
}

void machine_clear(Machine *machine) {
    free(machine->weights);
    free(machine->decisions);
    *machine = (Machine){0};
}

/* libsvm wants each row of a precomputed kernel led by its own number, counted from 1. */
static void fill_problem(struct svm_problem *problem, struct svm_node *nodes, const float *square,
                         size_t first_count) {
    size_t count = problem->l;
    for (size_t i = 0; i < count; i++) {
        struct svm_node *row = problem->x[i] = nodes + i * (count + 1);
        row[0] = (struct svm_node){0, (double)i + 1};
        for (size_t j = 0; j < count; j++)
            row[j + 1] = (struct svm_node){(int)j + 1, square[i * count + j]};
        problem->y[i] = i >= first_count; /* it makes the first label that it meets positive */
    }
}

Status machine_solve(const Step *step, const Pair *pair, int blend, const double costs[2],
                     Machine *out, Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_libsvm);

    size_t count = pair->count;
    AUTO_FREE float *square = step_gather(step, blend, pair->members, count, error);
    AUTO_FREE struct svm_node *nodes = memory_try(count * (count + 1), sizeof *nodes, error);
    if (!square || !nodes)
        return STATUS_UNAVAILABLE;
    AUTO_FREE struct svm_node **rows = NEW(struct svm_node *, count);
    AUTO_FREE double *labels = NEW(double, count);
    struct svm_problem problem = {(int)count, labels, rows};
    fill_problem(&problem, nodes, square, pair->first_count);

    double cost = setting_or(step->model->view.settings.cost, AUTOMATIC_COST);
    struct svm_parameter parameters = {
        .svm_type = C_SVC,
        .kernel_type = PRECOMPUTED,
        .cache_size = 64,
        .eps = 1e-2,
        .C = 1,
        .nr_weight = 2,
        .weight_label = (int[]){0, 1},
        .weight = (double[]){costs ? costs[0] : cost, costs ? costs[1] : cost},
    };
    struct svm_model *solved = svm_train(&problem, &parameters);
    *out = (Machine){NEW(float, count), NEW(float, count), (float)-solved->rho[0]};
    for (int i = 0; i < solved->l; i++)
        out->weights[solved->sv_indices[i] - 1] = (float)solved->sv_coef[0][i];
    svm_free_and_destroy_model(&solved);

    for (size_t i = 0; i < count; i++)
        out->decisions[i] = out->bias;
    loops()->add_rows(out->decisions, square, count, out->weights, count, count);
    return STATUS_OK;
}

void machine_store(const Machine *machine, const Pair *pair, int blend, Model *draft) {
    for (size_t i = 0; i < pair->count; i++) {
        float *weights = model_weights(draft, pair->members[i], blend);
        if (i < pair->first_count)
            weights[pair->second] = machine->weights[i];
        else
            weights[pair->first] = -machine->weights[i];
    }
    *model_bias(draft, blend, pair->first, pair->second) = machine->bias;
    *model_bias(draft, blend, pair->second, pair->first) = -machine->bias;
}

static Status solve_pair(Step *step, const Pair *pair, void *context, Error *error) {
    (void)context;
    Model *model = step->model;

    for (int blend = 0; blend < kernel_blends(model->cues); blend++) {
        AUTO_MACHINE machine = {0};
        TRY(machine_solve(step, pair, blend, NULL, &machine, error));
        machine_store(&machine, pair, blend, model);
        for (size_t i = 0; blend == BLEND_USUAL && i < pair->count; i++) {
            float *decisions = step->decisions + pair->members[i] * model->place_count;
            if (i < pair->first_count)
                decisions[pair->second] = machine.decisions[i];
            else
                decisions[pair->first] = -machine.decisions[i];
        }
    }
    return STATUS_OK;
}

Status solve_changed_pairs(Step *step, Error *error) {
    step->decisions = NEW(float, step->model->member_count * step->model->place_count);
    return step_for_pairs_of(step, step->changed, solve_pair, NULL, error);
}
