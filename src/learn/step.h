/* One update of a draft, and the stages that work on it. For learn/ alone. */
#pragma once

#include "learn/state.h"

typedef struct {
    Model *model;     /* the draft */
    size_t first_new; /* members from here on are this step's lessons */
    Pool *pool;
    bool changed[MODEL_MAX_PLACES]; /* places whose machines must be solved again */

    const float *const *distances; /* between members, laid out as for Measure */
    float *gram[BLENDS_MAX];       /* their kernel values, as packed triangles */
    float *decisions; /* [member][rival], for the member's own place; set where a pair is solved */

    /* The members to train on, by place: those of place p are order[start[p]] to
     * order[start[p + 1] - 1], oldest first. */
    size_t *order;
    size_t start[MODEL_MAX_PLACES + 1];
} Step;

#define AUTO_STEP __attribute__((cleanup(step_clear))) Step
void step_clear(Step *step);

/* Sets `distances` for the draft's members. */
Status step_measure(Step *step, Distances *distances, Error *error);

/* Gives a member to another place, or to none if that is -1, and marks the places changed. */
void step_move(Step *step, size_t index, int place);

/* Sets `order` and `start` from the members' present roles. */
void step_group(Step *step);

static inline size_t step_place_size(const Step *step, size_t place) {
    return step->start[place + 1] - step->start[place];
}

/* Sets `gram` from the distances and the draft's kernel. */
Status step_compute_gram(Step *step, Error *error);

static inline float step_distance(const Step *step, int cue, size_t a, size_t b) {
    return a == b ? 0 : a > b ? step->distances[a][cue * a + b] : step->distances[b][cue * b + a];
}

static inline float step_kernel(const Step *step, int blend, size_t a, size_t b) {
    return step->gram[blend][a > b ? a * (a + 1) / 2 + b : b * (b + 1) / 2 + a];
}

/* The likeness of `member` to each of `others`, for the caller to free. */
float *step_likeness(const Step *step, size_t member, const size_t *others, size_t count);

/* The full square of kernel values between `members`, for the caller to free; NULL on failure. */
float *step_gather(const Step *step, int blend, const size_t *members, size_t count, Error *error);

/* The members to train on of two places, those of `first` before those of `second`. */
typedef struct {
    size_t first, second;
    size_t *members, count, first_count;
} Pair;

typedef Status PairTask(Step *step, const Pair *pair, void *context, Error *error);

/* Runs `task` on the pool for each pair that has members on both sides, and for which
 * wanted[first * place_count + second] is set, where first < second. */
Status step_for_pairs(Step *step, const bool *wanted, PairTask *task, void *context, Error *error);

/* The same, for each pair with one or both of its places marked. */
Status step_for_pairs_of(Step *step, const bool *places, PairTask *task, void *context,
                         Error *error);
