/* A frame's kernel row, each place's margin, and the vectors behind them. */
#include "learn/loops.h"
#include "learn/reading.h"

#include <math.h>

static float *similarities_to_vectors(const Model *model, const float *distances, int *blend) {
    size_t count = model->view.vector_count;
    float *rows[BLENDS_MAX] = {0};
    *blend = kernel_choose_blend(&model->kernel, model->cues, distances, count);
    rows[*blend] = NEW(float, count);
    kernel_row(&model->kernel, model->cues, distances, count, rows);
    return rows[*blend];
}

static void read_margins(const Model *model, const float *distances, Reading *out) {
    const LearnLoops *run = loops();
    size_t places = model->place_count;
    AUTO_FREE float *row = similarities_to_vectors(model, distances, &out->blend);
    AUTO_FREE float *sums = NEW(float, places *places);
    for (size_t i = 0; i < model->view.vector_count; i++)
        run->add_rows(sums + model->view.vectors[i].place * places,
                      model_weights(model, model->vector_members[i], out->blend), 0, &row[i], 1,
                      places);

    for (size_t place = 0; place < places; place++) {
        float least = places > 1 ? INFINITY : 0;
        for (size_t rival = 0; rival < places; rival++) {
            float decision = sums[place * places + rival] - sums[rival * places + place] +
                             *model_bias(model, out->blend, place, rival);
            if (rival != place && decision < least)
                least = decision;
        }
        out->places[place] = (PlaceReading){.margin = least, .likeness = -1};
    }
}

void reading_take(const Model *model, const float *distances, Reading *out) {
    read_margins(model, distances, out);
    size_t count = model->view.vector_count;
    AUTO_FREE float *likeness = NEW(float, count);
    AUTO_FREE float *colour = NEW(float, count);
    kernel_likeness(&model->kernel, model->cues, distances, count, likeness);
    if (model->cues.colour >= 0)
        loops()->decay(colour, distances + model->cues.colour * count,
                       kernel_scale(&model->kernel, model->cues.colour), count);
    float cues = (float)model->cues.count, others = fmaxf(cues - 1, 1);
    for (size_t i = 0; i < count; i++) {
        PlaceReading *place = &out->places[model->view.vectors[i].place];
        if (likeness[i] > place->likeness) {
            place->likeness = likeness[i];
            place->nearest = model->vector_members[i];
        }
        if (colour[i] > place->colour)
            place->colour = colour[i];
        float structure = (likeness[i] * cues - colour[i]) / others;
        if (structure > place->structure)
            place->structure = structure;
    }
}

void model_predict(const Model *model, const float *distances, Prediction *out) {
    if (!model->place_count) {
        *out = (Prediction){0};
        return;
    }
    Reading reading;
    reading_take(model, distances, &reading);
    reading_answer(model, &reading, out);
}

static int strongest_first(const void *a, const void *b) {
    const Evidence *x = a, *y = b;
    if (x->contribution != y->contribution)
        return x->contribution < y->contribution ? 1 : -1;
    return x->vector < y->vector ? -1 : 1;
}

size_t model_explain(const Model *model, const float *distances, int place, int rival,
                     Evidence *out, size_t limit) {
    int blend;
    AUTO_FREE float *row = similarities_to_vectors(model, distances, &blend);
    AUTO_FREE Evidence *all = NEW(Evidence, model->view.vector_count);
    double typical = 0;
    for (size_t i = 0; i < model->view.vector_count; i++)
        typical += row[i] / (double)model->view.vector_count;

    /* A machine's weights sum to about 0, so a similarity that every vector has decides nothing.
     * Counting from the typical one keeps a heavy vector from explaining every frame. */
    size_t count = 0;
    for (size_t i = 0; i < model->view.vector_count; i++)
        if (model->view.vectors[i].place == place) {
            float weight =
                rival < 0 ? 1 : model_weights(model, model->vector_members[i], blend)[rival];
            if (weight > 0)
                all[count++] = (Evidence){i, row[i], weight * (row[i] - typical)};
        }
    qsort(all, count, sizeof *all, strongest_first);
    count = count < limit ? count : limit;
    for (size_t i = 0; i < count; i++)
        out[i] = all[i];
    return count;
}
