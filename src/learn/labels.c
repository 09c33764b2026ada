#include "learn/labels.h"

#include "learn/solve.h"

#include <string.h>

/* Frames with a kernel value over this show the same view. */
#define SAME_VIEW 0.7F

/* A place is overruled when at least so many of the lessons that show its views, and such a share
 * of them, agree on another name. */
#define OVERRULE_COUNT 5
#define OVERRULE_SHARE 0.75F
#define OVERRULE_REACH 0.6F

/* A single vector goes after its view has had another name in this many steps running. */
#define DOUBT_LIMIT 2

#define NEIGHBOURS 3
#define SUSPECT_LEAD 0.05F
#define SOFT_COST 1.0F
#define WRONG_MARGIN (-0.5F)

static void retire(Step *step, size_t member) {
    step->model->members[member].role = ROLE_DROPPED;
    step->changed[step->model->members[member].place] = true;
}

static size_t lesson_count(const Step *step) {
    return step->model->member_count - step->first_new;
}

static bool shows_known_view(const Verdict *verdict) {
    return verdict->guess >= 0 && verdict->similarity > SAME_VIEW;
}

/* The name that the lessons give to the views of `place` in place of its own, or -1. */
static int overruling_name(const Step *step, const Verdict *verdicts, int place) {
    size_t votes[MODEL_MAX_PLACES] = {0}, total = 0;
    int most = place;
    for (size_t i = 0; i < lesson_count(step); i++)
        if (verdicts[i].guess == place && shows_known_view(&verdicts[i])) {
            int name = step->model->members[step->first_new + i].place;
            total++;
            most = ++votes[name] > votes[most] ? name : most;
        }
    bool agreed = votes[most] >= OVERRULE_COUNT && (float)votes[most] >= OVERRULE_SHARE * (float)total;
    return agreed && most != place ? most : -1;
}

/* Retires the vectors of an overruled place as far as the overruling lessons reach, and no
 * farther: the robot may have seen only the part that changed. Those lessons are trusted. */
static void retire_overruled(Step *step, const Verdict *verdicts, bool *trusted) {
    Member *members = step->model->members;
    for (int place = 0; place < (int)step->model->place_count; place++) {
        int name = overruling_name(step, verdicts, place);
        for (size_t lesson = step->first_new; name >= 0 && lesson < step->model->member_count; lesson++) {
            if (members[lesson].place != name || verdicts[lesson - step->first_new].guess != place)
                continue;
            trusted[lesson] = true;
            for (size_t old = 0; old < step->first_new; old++)
                if (members[old].place == place && step_kernel(step, BLEND_USUAL, lesson, old) > OVERRULE_REACH)
                    retire(step, old);
        }
    }
}

static void retire_doubted(Step *step, const Verdict *verdicts) {
    Member *members = step->model->members;
    AUTO_FREE int *against = NEW(int, step->first_new);
    for (size_t i = 0; i < lesson_count(step); i++)
        if (shows_known_view(&verdicts[i]))
            against[verdicts[i].nearest] += verdicts[i].guess == members[step->first_new + i].place ? -1 : 1;
    for (size_t old = 0; old < step->first_new; old++)
        if (against[old] < 0)
            members[old].doubt = 0;
        else if (against[old] > 0 && ++members[old].doubt >= DOUBT_LIMIT)
            retire(step, old);
}

/* The mean kernel value of a lesson's nearest few frames in a place. */
static float support(const Step *step, size_t lesson, size_t place) {
    float best[8] = {0}, sum = 0;
    for (size_t i = step->start[place]; i < step->start[place + 1]; i++) {
        float value = step->order[i] == lesson ? 0 : step_kernel(step, BLEND_USUAL, lesson, step->order[i]);
        for (int k = (int)NEIGHBOURS - 1; k >= 0 && value > best[k]; k--) {
            best[k + 1] = best[k];
            best[k] = value;
        }
    }
    for (int k = 0; k < NEIGHBOURS; k++)
        sum += best[k];
    return sum / NEIGHBOURS;
}

/* The place that a lesson's neighbours clearly favour over its own, or -1. */
static int suspected_place(const Step *step, size_t lesson) {
    size_t own = step->model->members[lesson].place;
    if (step_place_size(step, own) <= NEIGHBOURS)
        return -1;
    float most = support(step, lesson, own) + SUSPECT_LEAD;
    int suspected = -1;
    for (size_t place = 0; place < step->model->place_count; place++) {
        float value = support(step, lesson, place);
        if (value > most) {
            most = value;
            suspected = (int)place;
        }
    }
    return suspected;
}

typedef struct {
    int *suspected; /* for each member */
    bool *wrong;
} Trial;

/* A machine too soft to memorise a frame has the last word. It weighs both places equally, or a
 * small one would lose every case. */
static Status try_pair(Step *step, const Pair *pair, void *context, Error *error) {
    const Trial *trial = context;
    double half = SOFT_COST * (double)pair->count / 2;
    double costs[] = {half / (double)pair->first_count, half / (double)(pair->count - pair->first_count)};
    AUTO_MACHINE machine = {0};
    TRY(machine_solve(step, pair, BLEND_USUAL, costs, &machine, error));
    for (size_t i = 0; i < pair->count; i++) {
        bool first = i < pair->first_count;
        if (trial->suspected[pair->members[i]] == (int)(first ? pair->second : pair->first))
            trial->wrong[pair->members[i]] = (first ? machine.decisions[i] : -machine.decisions[i]) < WRONG_MARGIN;
    }
    return STATUS_OK;
}

static Status set_aside_wrong(Step *step, const bool *trusted, Outcome *outcome, Error *error) {
    Model *model = step->model;
    size_t places = model->place_count;
    AUTO_FREE int *suspected = NEW(int, model->member_count);
    AUTO_FREE bool *wrong = NEW(bool, model->member_count);
    AUTO_FREE bool *pairs = NEW(bool, places * places);
    for (size_t i = 0; i < model->member_count; i++) {
        suspected[i] = i < step->first_new || trusted[i] ? -1 : suspected_place(step, i);
        size_t own = model->members[i].place;
        if (suspected[i] >= 0)
            pairs[own * places + suspected[i]] = pairs[suspected[i] * places + own] = true;
    }
    TRY(step_for_pairs(step, pairs, try_pair, &(Trial){suspected, wrong}, error));
    for (size_t i = step->first_new; i < model->member_count; i++)
        if (wrong[i]) {
            model->members[i].role = ROLE_DROPPED;
            *APPEND(outcome->set_aside, outcome->set_aside_count) = model->members[i].id;
        }
    return STATUS_OK;
}

Status labels_check(Step *step, const Verdict *verdicts, Outcome *outcome, Error *error) {
    AUTO_FREE bool *trusted = NEW(bool, step->model->member_count);
    retire_overruled(step, verdicts, trusted);
    retire_doubted(step, verdicts);
    step_group(step);
    TRY(set_aside_wrong(step, trusted, outcome, error));
    step_group(step);
    return STATUS_OK;
}
