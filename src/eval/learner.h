/* One model being taught and tested on a corpus, as an environment of the daemon would be. */
#pragma once

#include "eval/matrix.h"
#include "learn/model.h"

/* The paper's four methods, and then ours. */
typedef enum {
    CONTENDER_BATCH,
    CONTENDER_FIXED_PARTITION,
    CONTENDER_ERROR_DRIVEN,
    CONTENDER_MEMORY_CONTROLLED,
    CONTENDER_DEFAULT,
    CONTENDER_COUNT,
} Contender;

const char *contender_name(Contender contender);

/* The paper's methods take C, gamma, tau and errors_per_update from `given`, and use nothing that
 * the paper lacks. Ours has its defaults, whatever is given. */
LearnSettings contender_settings(Contender contender, const LearnSettings *given);

/* Fails, naming it, if `given` changes a setting that no contender would take from it. */
Status contender_check(const LearnSettings *given, Error *error);

/* Where a learner finds its frames and distances, and who does its work. Without a matrix it
 * measures distances as it needs them; without a pool it works on the calling thread. */
typedef struct {
    const Corpus *corpus;
    const Matrix *matrix;
    Pool *pool;
} Supplies;

typedef struct {
    Supplies supplies;
    Distances *distances;
    Model *model;
} Learner;

Learner *learner_create(Supplies supplies, const LearnSettings *settings);
void learner_free(Learner *learner);
DEFINE_AUTO(Learner, learner_free);

/* One batch. Blank frames are left out. */
Status learner_teach(Learner *learner, Frames frames, Error *error);

/* The same frames as `batches` interleaved ones. `progress`, which may be NULL, counts them. */
Status learner_teach_in_batches(Learner *learner, Frames frames, size_t batches, Progress *progress,
                                Error *error);

/* The ids of the model's vectors, for the caller to free. */
FrameId *learner_vectors(const Learner *learner);

/* A blank frame, or one of a place that was not taught, is never right. */
typedef struct {
    size_t frames;
    size_t right;    /* by the best guess */
    size_t answered; /* recognised as some place */
} Score;

/* Adds to `score`. */
Status learner_test(const Learner *learner, Frames frames, Score *score, Error *error);

/* In per cent; 0 of no frames. */
double score_accuracy(Score score);
