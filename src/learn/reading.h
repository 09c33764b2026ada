/* What a model's machines make of one frame, before that is put as an answer. For learn/ alone. */
#pragma once

#include "learn/predict.h"
#include "learn/state.h"

typedef struct {
    int blend;
    float margins[MODEL_MAX_PLACES];      /* each place's least decision against the others */
    float similarities[MODEL_MAX_PLACES]; /* the largest kernel value among each place's vectors */
    size_t nearest[MODEL_MAX_PLACES];     /* and which vector that is */
    float mean_similarity;                /* over all vectors */
} Reading;

/* `distances` are as for model_predict(). The model must know a place. */
void reading_take(const Model *model, const float *distances, Reading *out);
void reading_answer(const Model *model, const Reading *reading, Prediction *out);
