/* A forward filter over the places and "unknown".
 *
 * Between frames the robot stays, with a probability that falls with the time that has passed, or
 * moves: mostly to a place that adjoined in teaching, but with some chance to any, so that a robot
 * that is carried is found again. Frames taken close together make the same mistakes, so each
 * counts for less than a whole observation. */
#include "learn/tracker.h"

#include "base/text.h"
#include "learn/state.h"

#include <math.h>

#define STAY_PER_SECOND 0.55
#define SHORTEST_GAP 0.2    /* seconds; frames replayed without their times must still move it */
#define INDEPENDENT_GAP 1.0 /* seconds, after which a frame counts in full */
#define ANYWHERE 0.05       /* of a move, the chance that it is not to an adjoining place */
#define UNKNOWN_WEIGHT 0.1  /* of an unfamiliar frame as evidence, since poor light makes many */
#define LONGEST_DOUBT 12.0  /* seconds without a recognised frame, after which the robot is lost */
#define BLANK_FAMILIARITY 0.02
#define LEAST_LIKELIHOOD 1e-3 /* no one frame rules anything out */

struct Tracker {
    Time time;
    double doubtful_seconds;
    bool lost; /* its last answer was "unknown" */
    size_t places;
    uint32_t names[MODEL_MAX_PLACES];    /* hashes, to find the places again in another version */
    double belief[MODEL_MAX_PLACES + 1]; /* the one after the places is "unknown" */
};

Tracker *tracker_create(void) {
    Tracker *tracker = NEW(Tracker, 1);
    tracker->time = TIME_NONE;
    tracker->lost = true;
    return tracker;
}

void tracker_free(Tracker *tracker) {
    free(tracker);
}

/* The belief over this model's places. What was held of a place that has gone is lost. */
static void recall(Tracker *tracker, const Model *model, double *belief) {
    uint32_t names[MODEL_MAX_PLACES];
    for (size_t place = 0; place < model->place_count; place++) {
        names[place] = text_hash(model->keys[place]);
        for (size_t k = 0; k < tracker->places; k++) {
            size_t old = (place + k) % tracker->places; /* it has seldom moved */
            if (tracker->names[old] == names[place]) {
                belief[place] = tracker->belief[old];
                break;
            }
        }
    }
    belief[model->place_count] = tracker->belief[tracker->places];
    tracker->places = model->place_count;
    for (size_t place = 0; place < model->place_count; place++)
        tracker->names[place] = names[place];
}

/* Sets the tracker's belief to `before`, `seconds` later. */
static void advance(Tracker *tracker, const Model *model, const double *before, double seconds) {
    size_t places = model->place_count;
    double stay = pow(STAY_PER_SECOND, seconds), placed = 0;
    double near = pow(1 - ANYWHERE, fmax(1, seconds * (1 - STAY_PER_SECOND)));
    for (size_t state = 0; state <= places; state++)
        placed += tracker->belief[state] = stay * before[state];
    for (size_t from = 0; from < places; from++) {
        const uint8_t *adjoins = model->adjoins + from * places;
        double neighbours = 0, moving = (1 - stay) * near * before[from];
        for (size_t to = 0; to < places; to++)
            neighbours += to != from && adjoins[to];
        for (size_t to = 0; to < places && neighbours > 0; to++)
            if (to != from && adjoins[to]) {
                tracker->belief[to] += moving / neighbours;
                placed += moving / neighbours;
            }
    }
    for (size_t state = 0; state <= places; state++)
        tracker->belief[state] += (1 - placed) / (double)(places + 1);
}

static void observe(Tracker *tracker, const Model *model, const Prediction *prediction,
                    double share) {
    size_t places = model->place_count;
    double strictness = model->view.settings.strictness, likelihood[MODEL_MAX_PLACES + 1];
    double familiarity = prediction->count ? prediction->familiarity : BLANK_FAMILIARITY;
    for (size_t place = 0; place < places; place++)
        likelihood[place] = 1;
    for (size_t i = 0; i < prediction->count; i++)
        likelihood[prediction->candidates[i].place] *= prediction->candidates[i].probability;
    double odds =
        (1 - familiarity) / fmax(familiarity, 1e-6) * strictness / fmax(1 - strictness, 1e-6);
    likelihood[places] = UNKNOWN_WEIGHT * odds;

    double total = 0;
    for (size_t state = 0; state <= places; state++)
        total += tracker->belief[state] *= pow(fmax(likelihood[state], LEAST_LIKELIHOOD), share);
    for (size_t state = 0; state <= places; state++)
        tracker->belief[state] /= total;
}

Candidate tracker_update(Tracker *tracker, const Model *model, const Prediction *prediction,
                         Time time) {
    double seconds = INFINITY, before[MODEL_MAX_PLACES + 1] = {0};
    if (tracker->time != TIME_NONE)
        seconds = fmax(fabs((double)time - (double)tracker->time) / TIME_SECOND, SHORTEST_GAP);
    tracker->time = time;
    recall(tracker, model, before);
    advance(tracker, model, before, seconds);
    observe(tracker, model, prediction, sqrt(fmin(1, seconds / INDEPENDENT_GAP)));

    size_t places = model->place_count, best = 0;
    for (size_t place = 1; place < places; place++)
        best = tracker->belief[place] > tracker->belief[best] ? place : best;
    /* Doubtful frames can keep a robot in a place for a while, but only a recognised one can put it
     * there. */
    bool doubted =
        model->view.settings.strictness > 0 && tracker->belief[places] >= tracker->belief[best];
    tracker->doubtful_seconds = prediction->recognised ? 0 : tracker->doubtful_seconds + seconds;
    tracker->lost = !places || doubted || tracker->doubtful_seconds > LONGEST_DOUBT ||
                    (tracker->lost && !prediction->recognised);
    if (tracker->lost)
        return (Candidate){-1, tracker->belief[places]};
    return (Candidate){(int)best, tracker->belief[best]};
}
