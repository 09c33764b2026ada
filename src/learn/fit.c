/* Gamma is 1 / the largest mean distance that any step has had. The largest, because a first batch
 * of two neighbouring frames says nothing of the building. Within a step, near repeats share one
 * vote, so that a frozen camera or a parked robot does not pull the mean down.
 *
 * A cue's weight is a high power of how often its nearest neighbour is in the right place. Where
 * every cue is nearly always right, as between neighbouring frames of a video, that leaves them
 * equal, which is the safe choice; only a cue that clearly does better here pulls ahead. */
#include "learn/fit.h"

#include <math.h>

enum {
    SAMPLE = 192,
    MERIT_SAMPLE = 500,
    IMPOSTOR_SAMPLE = 200
};

#define REPEAT 0.05F   /* of the sample's diameter */
#define OUTGROWN 1.25F /* a mean this many times the fitted one cannot wait for a doubling */

/* Right answers that every cue starts with, so that few frames decide little. */
#define MERIT_PRIOR 20.0F

typedef struct {
    size_t count, members[SAMPLE];
    float votes[SAMPLE];
} Sample;

static float total_distance(const Step *step, size_t a, size_t b) {
    float sum = 0;
    for (int cue = 0; cue < step->model->cues.count; cue++)
        sum += step_distance(step, cue, a, b);
    return sum;
}

static void take_sample(const Step *step, Sample *sample) {
    size_t members = step->start[step->model->place_count];
    size_t count = sample->count = members < SAMPLE ? members : SAMPLE;
    AUTO_FREE float *apart = NEW(float, count *count);
    float diameter = 0;
    for (size_t i = 0; i < count; i++) {
        sample->members[i] = step->order[i * members / count];
        for (size_t j = 0; j < i; j++) {
            float distance = total_distance(step, sample->members[i], sample->members[j]);
            apart[i * count + j] = apart[j * count + i] = distance;
            diameter = distance > diameter ? distance : diameter;
        }
    }
    for (size_t i = 0; i < count; i++) {
        int repeats = 0;
        for (size_t j = 0; j < count; j++)
            repeats += apart[i * count + j] <= REPEAT * diameter;
        sample->votes[i] = 1 / (float)repeats;
    }
}

static float mean_distance(const Step *step, const Sample *sample, int cue) {
    double sum = 0, votes = 0;
    for (size_t i = 0; i < sample->count; i++)
        for (size_t j = 0; j < i; j++) {
            double vote = sample->votes[i] * sample->votes[j];
            sum += vote * step_distance(step, cue, sample->members[i], sample->members[j]);
            votes += vote;
        }
    return votes > 0 ? (float)(sum / votes) : 0;
}

static void set_gammas(Model *model) {
    Kernel *kernel = &model->kernel;
    for (int cue = 0; cue < model->cues.count; cue++)
        kernel->gamma[cue] = kernel_scale(kernel, cue);
    /* A given gamma is the first cue's; the others keep their ratio to it. */
    float given = (float)model->view.settings.gamma;
    for (int cue = model->cues.count; given > 0 && cue--;)
        kernel->gamma[cue] = kernel->gamma[cue] / kernel->gamma[0] * given;
}

/* Does the nearest other frame by this cue have the same place? */
static bool neighbour_agrees(const Step *step, size_t member, int cue) {
    const Member *members = step->model->members;
    float nearest = INFINITY;
    bool agrees = false;
    for (size_t i = 0; i < step->start[step->model->place_count]; i++) {
        float distance = step_distance(step, cue, member, step->order[i]);
        if (step->order[i] != member && distance < nearest) {
            nearest = distance;
            agrees = members[step->order[i]].place == members[member].place;
        }
    }
    return agrees;
}

static float cue_merit(const Step *step, int cue) {
    size_t members = step->start[step->model->place_count];
    size_t count = members < MERIT_SAMPLE ? members : MERIT_SAMPLE;
    float right = MERIT_PRIOR;
    for (size_t i = 0; i < count; i++)
        right += (float)neighbour_agrees(step, step->order[i * members / count], cue);
    float share = right / (MERIT_PRIOR + (float)count);
    return share * share * share * share;
}

static void set_blends(const Step *step) {
    Cues cues = step->model->cues;
    Kernel *kernel = &step->model->kernel;
    float totals[BLENDS_MAX] = {0};
    for (int cue = 0; cue < cues.count; cue++) {
        float merit = cues.count > 1 ? cue_merit(step, cue) : 1;
        totals[BLEND_USUAL] += kernel->blend[BLEND_USUAL][cue] = merit;
        totals[BLEND_COLOURLESS] += kernel->blend[BLEND_COLOURLESS][cue] =
            cue == cues.colour ? 0 : merit;
    }
    for (int blend = 0; blend < kernel_blends(cues); blend++)
        for (int cue = 0; cue < cues.count; cue++)
            kernel->blend[blend][cue] /= totals[blend];
}

void fit_kernel(Step *step, bool forced) {
    Model *model = step->model;
    Kernel *kernel = &model->kernel;
    Sample sample;
    take_sample(step, &sample);
    bool due = forced || model->frames_taught >= 2 * kernel->fitted_frames ||
               (int64_t)model->place_count >= 2 * kernel->fitted_places;
    float means[CUES_MAX] = {0};
    for (int cue = 0; cue < model->cues.count; cue++) {
        means[cue] = mean_distance(step, &sample, cue);
        due |= means[cue] > OUTGROWN * kernel->spread[cue];
    }
    if (!due)
        return;

    for (int cue = 0; cue < model->cues.count; cue++)
        kernel->spread[cue] = fmaxf(kernel->spread[cue], means[cue]);
    set_gammas(model);
    set_blends(step);
    kernel->fitted_frames = model->frames_taught;
    kernel->fitted_places = (int64_t)model->place_count;
    for (size_t place = 0; place < model->place_count; place++)
        step->changed[place] = true;
}

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

void fit_impostor(Step *step) {
    Model *model = step->model;
    AUTO_FREE size_t *vectors = NEW(size_t, model->member_count);
    size_t count = 0;
    for (size_t i = 0; i < model->member_count; i++)
        if (model->members[i].role == MEMBER_VECTOR)
            vectors[count++] = i;
    size_t samples = count < IMPOSTOR_SAMPLE ? count : IMPOSTOR_SAMPLE;
    float nearest[IMPOSTOR_SAMPLE] = {0};
    for (size_t s = 0; s < samples; s++) {
        size_t member = vectors[s * count / samples];
        AUTO_FREE float *likeness = step_likeness(step, member, vectors, count);
        for (size_t i = 0; i < count; i++)
            if (model->members[vectors[i]].place != model->members[member].place &&
                likeness[i] > nearest[s])
                nearest[s] = likeness[i];
    }
    qsort(nearest, samples, sizeof *nearest, ascending);
    model->impostor = nearest[samples / 2];
}
