/* What a model's machines make of one frame, before that is put as an answer. For learn/ alone. */
#pragma once

#include "learn/predict.h"
#include "learn/state.h"

typedef struct {
    float margin;    /* its least decision against the other places */
    float likeness;  /* of the frame to the nearest of its vectors */
    size_t nearest;  /* which member that is */
    float colour;    /* the same likeness by the colour cue alone, if there is one */
    float structure; /* and by the other cues alone */
} PlaceReading;

typedef struct {
    int blend;
    PlaceReading places[MODEL_MAX_PLACES];
} Reading;

/* `distances` are as for model_predict(). The model must know a place. */
void reading_take(const Model *model, const float *distances, Reading *out);
void reading_answer(const Model *model, const Reading *reading, Prediction *out);
