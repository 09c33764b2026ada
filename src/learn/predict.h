/* Distances to an answer. Thread-safe. In every call distances[cue * vector_count + i] is the
 * frame's distance to the model's vector i, as bank_measure() gives it. */
#pragma once

#include "learn/model.h"

typedef struct {
    int place;
    double probability;
} Candidate;

typedef struct {
    bool recognised;    /* if so, the answer is the first candidate */
    double familiarity; /* from 0, for somewhere never taught, to 1 */
    size_t count;       /* every place, likeliest first; their probabilities sum to 1 */
    Candidate candidates[MODEL_MAX_PLACES];
} Prediction;

/* Zeroed, a Prediction is the answer for a blank frame. */
void model_predict(const Model *model, const float *distances, Prediction *out);

typedef struct {
    size_t vector;
    double similarity;   /* its kernel value with the frame */
    double contribution; /* what it added to the decision */
} Evidence;

/* The vectors of `place` that did most for it against `rival` (-1 if it is the only place), the
 * strongest first. Returns how many it wrote, at most `limit`. */
size_t model_explain(const Model *model, const float *distances, int place, int rival,
                     Evidence *out, size_t limit);
