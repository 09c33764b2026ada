/* A forward filter over the places and "unknown". */
#include "learn/tracker.h"

#include "learn/state.h"

#include <math.h>
#include <string.h>

#define STAY_PER_SECOND 0.6
#define CARRIED 0.1

struct Tracker {
    Time time;
    size_t count;
    uint64_t keys[MODEL_MAX_PLACES];
    double belief[MODEL_MAX_PLACES + 1];
};

Tracker *tracker_create(void) {
    return NEW(Tracker, 1);
}

void tracker_free(Tracker *tracker) {
    free(tracker);
}

Candidate tracker_update(Tracker *tracker, const Model *model, const Prediction *prediction,
                         Time time) {
    size_t places = model->place_count;
    double stay = pow(STAY_PER_SECOND, fabs((double)(time - tracker->time)) / TIME_SECOND);
    if (tracker->count != places)
        stay = 0;
    double likelihood[MODEL_MAX_PLACES + 1] = {0}, total = 0;
    for (size_t i = 0; i < prediction->count; i++)
        likelihood[prediction->candidates[i].place] =
            prediction->familiarity * prediction->candidates[i].probability;
    likelihood[places] = 1 - prediction->familiarity;
    size_t best = places;
    for (size_t i = 0; i <= places; i++)
        total += tracker->belief[i] =
            (stay * tracker->belief[i] + (1.01 - stay) / (double)(places + 1)) * likelihood[i];
    for (size_t i = 0; i <= places; i++)
        tracker->belief[i] /= total;
    for (size_t i = 0; i <= places; i++)
        best = tracker->belief[i] > tracker->belief[best] ? i : best;
    tracker->time = time;
    tracker->count = places;
    return (Candidate){best == places ? -1 : (int)best, tracker->belief[best]};
}
