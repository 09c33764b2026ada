/* Every contender taken through every ordering of a protocol. */
#pragma once

#include "eval/design.h"
#include "eval/learner.h"

/* One contender on one ordering. */
typedef struct {
    size_t *vector_counts; /* after each step */
    Score *scores;         /* [checkpoint * test_count + test] */
    FrameId *vectors;      /* after the last step */
    size_t vector_count;
} Trial;

typedef struct {
    const Corpus *corpus;
    const Protocol *protocol;
    size_t batches;                   /* steps in a stage */
    size_t step_count, steps_between; /* a checkpoint, for testing, comes after so many steps */
    Trial *trials;                    /* [ordering * CONTENDER_COUNT + contender] */
} Experiment;

/* With no trial run yet. */
Experiment *experiment_create(const Corpus *corpus, const Protocol *protocol, size_t batches,
                              size_t steps_between);
void experiment_free(Experiment *experiment);
DEFINE_AUTO(Experiment, experiment_free);

/* Marks the sequences that the robot's trials use, and says whether there are any. */
bool experiment_choose(const Experiment *experiment, size_t robot, bool *chosen);

/* Runs one robot's trials side by side. `matrix` must cover that robot's sequences. */
Status experiment_run(Experiment *experiment, size_t robot, const Matrix *matrix, const char *title,
                      const Job *job, Error *error);

static inline const Trial *experiment_trial(const Experiment *experiment, size_t ordering,
                                            Contender contender) {
    return &experiment->trials[ordering * CONTENDER_COUNT + contender];
}

/* The name of the sequence that some frames are from. */
const char *experiment_name(const Experiment *experiment, Frames frames);

/* The stage of that ordering which taught the frame. */
size_t experiment_origin(const Experiment *experiment, size_t ordering, FrameId frame);
