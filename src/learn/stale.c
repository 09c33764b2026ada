/* Vectors whose views now have another name. One contradiction may be a mistake; many in one batch,
 * or the same one batch after batch, are the new truth. */
#include "learn/labels.h"

/* Two frames show the same view when they are at least this alike, and are no farther apart than
 * so many times the gap from the older one to the nearest other vector of its place. */
#define SAME_VIEW 0.7F
#define SAME_VIEW_GAPS 1.25F

/* A place is overruled when at least so many lessons show its views under one other name, and they
 * are such a share of all that show its views, and of all that have that name. */
#define OVERRULE_COUNT 5
#define OVERRULE_SHARE_OF_VIEWS 0.75F
#define OVERRULE_SHARE_OF_NAME 0.5F
#define OVERRULE_REACH 0.6F /* the likeness within which such a lesson retires vectors */

#define SWAP_SHARE 0.3F /* of each place's vectors, for two overrulings to be a swap */

/* A single vector goes after its view has had another name in this many steps running. */
#define DOUBT_LIMIT 2

/* What a lesson says of the nearest vector of the place that it was taken for. */
typedef enum {
    SAYS_NOTHING,
    CONFIRMS,
    CONTRADICTS
} Testimony;

typedef struct {
    Step *step;
    const Verdict *verdicts;
    size_t count;
    const Member *lessons;
    Testimony *testimonies;
} Hearing;

static Testimony hear(const Step *step, const Verdict *verdict, int name) {
    if (verdict->guess < 0 || verdict->guessed.likeness < SAME_VIEW)
        return SAYS_NOTHING;
    if (verdict->guess == name)
        return CONFIRMS;
    size_t vector = verdict->guessed.nearest;
    const size_t *fellows = step->order + step->start[verdict->guess];
    AUTO_FREE float *likeness =
        step_likeness(step, vector, fellows, step_place_size(step, verdict->guess));
    float gap = 1;
    for (size_t i = 0; i < step_place_size(step, verdict->guess); i++)
        if (fellows[i] < step->first_new && fellows[i] != vector && 1 - likeness[i] < gap)
            gap = 1 - likeness[i];
    return 1 - verdict->guessed.likeness <= SAME_VIEW_GAPS * gap ? CONTRADICTS : SAYS_NOTHING;
}

/* The name that the lessons give to the views of `place` in place of its own, or -1. */
static int overruling_name(const Hearing *hearing, int place) {
    float votes[MODEL_MAX_PLACES] = {0}, named[MODEL_MAX_PLACES] = {0}, views = 0;
    int most = place;
    for (size_t i = 0; i < hearing->count; i++) {
        int name = hearing->lessons[i].place;
        named[name]++;
        if (hearing->verdicts[i].guess == place && hearing->testimonies[i] != SAYS_NOTHING) {
            views++;
            votes[name]++;
            most = votes[name] > votes[most] ? name : most;
        }
    }
    bool agreed = votes[most] >= OVERRULE_COUNT && votes[most] >= OVERRULE_SHARE_OF_VIEWS * views &&
                  votes[most] >= OVERRULE_SHARE_OF_NAME * named[most];
    return agreed && most != place ? most : -1;
}

/* Retires the vectors of an overruled place as far as the overruling lessons reach, and no
 * farther: the robot may have seen only the part that changed. Those lessons are trusted.
 * Returns the share of the vectors that went. */
static float retire_within_reach(const Hearing *hearing, int place, int name, bool *trusted) {
    Step *step = hearing->step;
    const size_t *fellows = step->order + step->start[place];
    size_t count = 0, retired = 0;
    while (count < step_place_size(step, place) && fellows[count] < step->first_new)
        count++;
    for (size_t i = 0; i < hearing->count; i++) {
        if (hearing->lessons[i].place != name || hearing->verdicts[i].guess != place)
            continue;
        trusted[step->first_new + i] = true;
        AUTO_FREE float *likeness = step_likeness(step, step->first_new + i, fellows, count);
        for (size_t j = 0; j < count; j++)
            if (likeness[j] > OVERRULE_REACH)
                step_move(step, fellows[j], -1);
    }
    for (size_t j = 0; j < count; j++)
        retired += step->model->members[fellows[j]].role == MEMBER_DROPPED;
    return (float)retired / (float)count;
}

/* Returns whether any place was overruled. Two places that widely overrule each other have swapped
 * names, which holds for their unseen corners too. */
static bool apply_overrulings(const Hearing *hearing, bool *trusted) {
    Step *step = hearing->step;
    int widely_named[MODEL_MAX_PLACES];
    bool any = false;
    for (int place = 0; place < (int)step->model->place_count; place++) {
        int name = overruling_name(hearing, place);
        bool wide = name >= 0 && retire_within_reach(hearing, place, name, trusted) >= SWAP_SHARE;
        widely_named[place] = wide ? name : -1;
        any |= name >= 0;
    }
    for (size_t old = 0; any && old < step->first_new; old++) {
        int place = step->model->members[old].place, name = widely_named[place];
        if (name >= 0 && widely_named[name] == place)
            step_move(step, old, name);
    }
    return any;
}

static void retire_doubted(const Hearing *hearing) {
    Step *step = hearing->step;
    AUTO_FREE int *against = NEW(int, step->first_new);
    for (size_t i = 0; i < hearing->count; i++)
        if (hearing->testimonies[i] != SAYS_NOTHING)
            against[hearing->verdicts[i].guessed.nearest] +=
                hearing->testimonies[i] == CONFIRMS ? -1 : 1;
    for (size_t old = 0; old < step->first_new; old++) {
        Member *member = &step->model->members[old];
        if (against[old] < 0)
            member->doubt = 0;
        else if (against[old] > 0 && ++member->doubt >= DOUBT_LIMIT)
            step_move(step, old, -1);
    }
}

bool labels_retire_stale(Step *step, const Verdict *verdicts, bool *trusted) {
    size_t count = step->model->member_count - step->first_new;
    AUTO_FREE Testimony *testimonies = NEW(Testimony, count);
    Hearing hearing = {step, verdicts, count, step->model->members + step->first_new, testimonies};
    for (size_t i = 0; i < count; i++)
        testimonies[i] = hear(step, &verdicts[i], hearing.lessons[i].place);
    retire_doubted(&hearing);
    bool overruled = apply_overrulings(&hearing, trusted);
    step_group(step);
    return overruled;
}
