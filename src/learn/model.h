/* All that an environment has learned, and the one step that gives the next model.
 *
 * A model is immutable, so any thread may use it. Neither a clock nor a file bears on it: the same
 * operations give the same bits, whatever the threads and the instruction set. */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/pool.h"
#include "base/stage.h"
#include "feature/cues.h"
#include "learn/distances.h"

enum {
    MODEL_MAX_PLACES = 250
};

typedef struct Model Model;

/* A model that knows no place. It has one reference, as has any that a function here gives. */
Model *model_create(Cues cues, const LearnSettings *settings);
Model *model_retain(Model *model);
void model_release(Model *model);
DEFINE_AUTO(Model, model_release);

void model_encode(const Model *model, Buffer *out);
/* Reads untrusted bytes, which must be a model for these cues. */
Status model_decode(Bytes bytes, Cues cues, Model **out, Error *error);

typedef struct {
    const char *name; /* as first spelled */
    size_t vectors;
    int64_t frames_taught;
} Place;

typedef struct {
    FrameId id;
    int place;
    float weight; /* the root mean square of a vector's weights in its place's machines */
} HeldFrame;

/* Everything here lasts as long as the model. */
typedef struct {
    LearnSettings settings;
    const Place *places; /* in the order in which they were first taught */
    size_t place_count;
    const HeldFrame *vectors; /* what a prediction is compared with, oldest first */
    size_t vector_count;
    const HeldFrame *frames; /* all that it needs kept: the vectors, and what its method stores */
    size_t frame_count;
    double gamma; /* as fitted, for the first cue */
    double cue_weights[CUES_MAX];
    size_t bytes;
} ModelView;

const ModelView *model_view(const Model *model);

/* The ids of the view's `frames`, sorted. */
FrameId *model_held_ids(const Model *model, Arena *arena);

/* The index of the place with this name, in any spelling, or -1. */
int model_find_place(const Model *model, const char *name);

/* How many lessons taught as one place the parent took for another, or for the same. */
typedef struct {
    char *taught, *guessed;
    size_t count;
    size_t contradictions; /* those where it was sure, and wrong */
} Confusion;

/* What an operation did. Zero it before use, and free it with outcome_clear(). */
typedef struct {
    bool changed;   /* if not, the next model is the parent */
    double novelty; /* the share of lessons that brought something new */
    bool skipped;   /* by the novelty gate */

    /* The parent's best guesses, for the lessons of places that it knew. */
    Confusion *confusions;
    size_t confusion_count;
    size_t contradictions; /* those where it was sure of another place */
    bool flagged;          /* so many that the labels are suspect */

    FrameId *set_aside; /* lessons not learned, because their labels seem wrong */
    size_t set_aside_count;
    size_t gained, lost; /* vectors */
    Timings timings;
} Outcome;

#define AUTO_OUTCOME __attribute__((cleanup(outcome_clear))) Outcome
void outcome_clear(Outcome *outcome);

/* Applies `operation` to `parent`. Work is spread over `pool`, which may be NULL. */
Status model_apply(Model *parent, const Operation *operation, Distances *distances, Pool *pool,
                   Model **out, Outcome *outcome, Error *error);

/* At most how many bytes model_apply() needs, the cached distances included, to teach `lessons`
 * more frames. */
size_t model_apply_bytes(const Model *model, size_t lessons);
