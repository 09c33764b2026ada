/* Margins to probabilities, and whether to name a place at all.
 *
 * A frame is familiar when it is more like the winner than frames usually are like a place that is
 * not theirs, with credit for a clear win. A moved camera lowers the first but keeps the second; an
 * untaught place that resembles several taught ones does the opposite. */
#include "learn/reading.h"

#include <math.h>

/* Probabilities are the softmax of the margins, times this and times how far apart the places are:
 * among look-alikes the same margin is worth less. */
#define SHARPNESS 13.0

#define LEAST_GAP 0.25

#define SIZE_PENALTY 0.5F
#define SIZE_ENOUGH 40.0F

#define COLOUR_CREDIT 1.8F  /* for the winner's lead in colour, which survives a moved camera */
#define MARGIN_CREDIT 0.25F /* for its margin, as far as the environment has no useful colour */
#define LENIENCY 0.015F
#define LONE_IMPOSTOR 0.44F
#define LONE_RISE 0.12F
#define LEAST_IMPOSTOR 0.52F   /* a few unlike places say too little of what else there is */
#define FAMILIARITY_WIDTH 0.06 /* of the score, for each factor of e in the odds */

static int likeliest_first(const void *a, const void *b) {
    const Candidate *x = a, *y = b;
    if (x->probability != y->probability)
        return x->probability < y->probability ? 1 : -1;
    return x->place - y->place;
}

static float impostor_level(const Model *model) {
    return fmaxf(model->impostor, LEAST_IMPOSTOR);
}

/* With one place there is no impostor to measure. The more of its frames were redundant, the more
 * surely it has been seen whole, and the more can be asked of a frame. */
static float lone_impostor(const Model *model) {
    float kept = (float)model->view.vector_count / fmaxf(1, (float)model->places[0].frames_taught);
    return LONE_IMPOSTOR + LONE_RISE * fmaxf(0, 1 - kept);
}

/* A place with few vectors loses to its larger rivals more often than it should. */
static float size_penalty(const Model *model, size_t place) {
    if (!model_is_guarded(model))
        return 0;
    return SIZE_PENALTY * (float)log(fmin((double)model->places[place].vectors, SIZE_ENOUGH));
}

/* From 0 to 1: less than 1 where colour has been found to tell less than the other cues do. */
static float trust_in_colour(const Model *model) {
    if (kernel_blends(model->cues) == 1)
        return 0;
    return fminf(1,
                 model->kernel.blend[BLEND_USUAL][model->cues.colour] * (float)model->cues.count);
}

static float familiarity_score(const Model *model, const Reading *reading, size_t winner) {
    const PlaceReading *best = &reading->places[winner];
    bool colourless = reading->blend == BLEND_COLOURLESS;
    float likeness = colourless ? best->structure : best->likeness;
    if (model->place_count == 1)
        return likeness - lone_impostor(model);
    float score = likeness - impostor_level(model) + LENIENCY;
    if (colourless)
        return score;
    float rival_colour = 0, trust = trust_in_colour(model);
    for (size_t place = 0; place < model->place_count; place++)
        if (place != winner)
            rival_colour = fmaxf(rival_colour, reading->places[place].colour);
    return score + trust * COLOUR_CREDIT * (best->colour - rival_colour) +
           (1 - trust) * MARGIN_CREDIT * best->margin;
}

void reading_answer(const Model *model, const Reading *reading, Prediction *out) {
    out->count = model->place_count;
    for (size_t place = 0; place < out->count; place++)
        out->candidates[place] =
            (Candidate){(int)place, reading->places[place].margin - size_penalty(model, place)};
    qsort(out->candidates, out->count, sizeof *out->candidates, likeliest_first);

    double sharpness = SHARPNESS * fmax(1 - impostor_level(model), LEAST_GAP);
    double best = out->candidates[0].probability, total = 0;
    for (size_t i = 0; i < out->count; i++)
        total += out->candidates[i].probability =
            (float)exp(sharpness * (out->candidates[i].probability - best));
    for (size_t i = 0; i < out->count; i++)
        out->candidates[i].probability /= total;

    float score = familiarity_score(model, reading, out->candidates[0].place);
    out->familiarity = (float)(1 / (1 + exp(-score / FAMILIARITY_WIDTH)));
    out->recognised = out->familiarity >= model->view.settings.strictness;
}
