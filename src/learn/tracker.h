/* Follows one robot over the model's places and "unknown". For one thread at a time. */
#pragma once

#include "base/clock.h"
#include "learn/predict.h"

typedef struct Tracker Tracker;

Tracker *tracker_create(void);
void tracker_free(Tracker *tracker);
DEFINE_AUTO(Tracker, tracker_free);

/* Takes in the prediction for a frame taken at `time`, and gives the tracked place, or -1 for
 * unknown, with its probability. The model may be another version from one call to the next. */
Candidate tracker_update(Tracker *tracker, const Model *model, const Prediction *prediction,
                         Time time);
