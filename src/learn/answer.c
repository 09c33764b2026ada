/* Margins to probabilities, and whether to name a place at all. */
#include "learn/reading.h"

#include <math.h>

#define SHARPNESS 5.0

static int likeliest_first(const void *a, const void *b) {
    const Candidate *x = a, *y = b;
    if (x->probability != y->probability)
        return x->probability < y->probability ? 1 : -1;
    return x->place - y->place;
}

void reading_answer(const Model *model, const Reading *reading, Prediction *out) {
    out->count = model->place_count;
    for (size_t place = 0; place < out->count; place++)
        out->candidates[place] = (Candidate){(int)place, reading->margins[place]};
    qsort(out->candidates, out->count, sizeof *out->candidates, likeliest_first);

    double best = out->candidates[0].probability, total = 0;
    for (size_t i = 0; i < out->count; i++)
        total += out->candidates[i].probability =
            (float)exp(SHARPNESS * (out->candidates[i].probability - best));
    for (size_t i = 0; i < out->count; i++)
        out->candidates[i].probability /= total;

    double score = best + 4 * reading->similarities[out->candidates[0].place];
    out->familiarity = (float)(1 / (1 + exp(-4 * (score - (out->count > 1 ? 2.0 : 1.6)))));
    out->recognised = out->familiarity >= model->view.settings.strictness;
}
