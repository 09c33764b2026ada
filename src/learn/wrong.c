/* Frames with a wrong label. A frame is suspected when its neighbours favour another place, and is
 * then tried by a machine too soft to memorise it. Only pairs with a suspect are solved. */
#include "learn/labels.h"

#include "learn/solve.h"

/* A place with no more frames than this is never suspected. */
enum {
    NEIGHBOURS = 3
};

#define SUSPECT_LEAD 0.05F /* in mean kernel value */
#define SOFT_COST 1.5F
#define WRONG_MARGIN (-0.4F)

/* Where places look alike, many frames are suspected and few found wrong. Where more than this
 * share are, it is the labels that are poor: then the bar is lowered, and the old vectors of the
 * places being taught are tried too. */
#define NOISY_SHARE 0.3F
#define NOISY_COUNT 2
#define NOISY_WRONG_MARGIN (-0.1F)

typedef struct {
    Step *step;
    const bool *trusted;
    size_t first; /* members from here on are tried, if their place is being taught */
    const bool *taught;
    float wrong_margin;
    int *suspected; /* for each member: the place that its neighbours favour, or -1 */
    bool *wrong;
    size_t suspects, convicted;
} Trial;

/* The mean kernel value of a frame's nearest few in a place. */
static float support(const Step *step, size_t member, size_t place) {
    float best[NEIGHBOURS + 1] = {0}, sum = 0;
    for (size_t i = step->start[place]; i < step->start[place + 1]; i++) {
        float value =
            step->order[i] == member ? 0 : step_kernel(step, BLEND_USUAL, member, step->order[i]);
        for (int k = NEIGHBOURS - 1; k >= 0 && value > best[k]; k--) {
            best[k + 1] = best[k];
            best[k] = value;
        }
    }
    for (int k = 0; k < NEIGHBOURS; k++)
        sum += best[k];
    return sum / NEIGHBOURS;
}

static int suspected_place(const Step *step, size_t member) {
    size_t own = step->model->members[member].place;
    if (step->model->members[member].role == MEMBER_DROPPED ||
        step_place_size(step, own) <= NEIGHBOURS)
        return -1;
    float most = support(step, member, own) + SUSPECT_LEAD;
    int suspected = -1;
    for (size_t place = 0; place < step->model->place_count; place++) {
        float value = support(step, member, place);
        if (value > most) {
            most = value;
            suspected = (int)place;
        }
    }
    return suspected;
}

/* Both places weigh the same in all, or a small one would lose every case. */
static Status try_pair(Step *step, const Pair *pair, void *context, Error *error) {
    const Trial *trial = context;
    double half = SOFT_COST * (double)pair->count / 2;
    double costs[] = {half / (double)pair->first_count,
                      half / (double)(pair->count - pair->first_count)};
    AUTO_MACHINE machine = {0};
    TRY(machine_solve(step, pair, BLEND_USUAL, costs, &machine, error));
    for (size_t i = 0; i < pair->count; i++) {
        bool first = i < pair->first_count;
        if (trial->suspected[pair->members[i]] == (int)(first ? pair->second : pair->first))
            trial->wrong[pair->members[i]] =
                (first ? machine.decisions[i] : -machine.decisions[i]) < trial->wrong_margin;
    }
    return STATUS_OK;
}

static Status hold(Trial *trial, Outcome *outcome, Error *error) {
    Step *step = trial->step;
    const Model *model = step->model;
    size_t places = model->place_count;
    AUTO_FREE int *suspected = trial->suspected = NEW(int, model->member_count);
    AUTO_FREE bool *wrong = trial->wrong = NEW(bool, model->member_count);
    AUTO_FREE bool *pairs = NEW(bool, places *places);
    for (size_t i = 0; i < model->member_count; i++) {
        suspected[i] =
            i < trial->first || trial->trusted[i] || !trial->taught[model->members[i].place]
                ? -1
                : suspected_place(step, i);
        if (suspected[i] < 0)
            continue;
        size_t own = model->members[i].place;
        pairs[own * places + suspected[i]] = pairs[suspected[i] * places + own] = true;
        trial->suspects++;
    }
    TRY(step_for_pairs(step, pairs, try_pair, trial, error));

    for (size_t i = trial->first; i < model->member_count; i++) {
        if (!wrong[i])
            continue;
        step_move(step, i, -1);
        trial->convicted++;
        if (i >= step->first_new)
            *APPEND(outcome->set_aside, outcome->set_aside_count) = model->members[i].id;
    }
    step_group(step);
    return STATUS_OK;
}

Status labels_set_aside(Step *step, const bool *trusted, Outcome *outcome, Error *error) {
    bool taught[MODEL_MAX_PLACES] = {0};
    for (size_t i = step->first_new; i < step->model->member_count; i++)
        taught[step->model->members[i].place] = true;
    Trial trial = {step, trusted, step->first_new, taught, .wrong_margin = WRONG_MARGIN};
    TRY(hold(&trial, outcome, error));
    if (trial.convicted < NOISY_COUNT ||
        (float)trial.convicted <= NOISY_SHARE * (float)trial.suspects)
        return STATUS_OK;
    Trial retrial = {step, trusted, 0, taught, .wrong_margin = NOISY_WRONG_MARGIN};
    return hold(&retrial, outcome, error);
}
