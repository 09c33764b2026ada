/* The paper's timing comparison: the last step of a long run, and prediction after it. Times are
 * those of one thread's processor clock, and begin from descriptors. */
#pragma once

#include "eval/design.h"
#include "eval/learner.h"

typedef struct {
    size_t frames, vectors;
    double step_seconds; /* with the distances of earlier steps at hand, as the daemon has them */
    double cold_seconds; /* with none; for the batch method, that is retraining from descriptors */
    double predict_seconds; /* for one frame */
} Timing;

/* Teaches the protocol's first ordering, and fills one Timing for each contender. */
Status timing_compare(const Corpus *corpus, const Protocol *protocol, const Job *job, Timing *out,
                      Error *error);
