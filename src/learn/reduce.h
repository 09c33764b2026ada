/* The two reductions of the memory-controlled method. Each marks in `kept`, which has an entry for
 * each member, the vectors that stay: at least one for each place. */
#pragma once

#include "learn/step.h"

/* The paper's (Luo et al. 2006, eqs. 3-4). `kept` comes in marking the support vectors; of those it
 * keeps as few as span the others to within tau, a squared distance in feature space. */
Status reduce_by_span(const Step *step, bool *kept, Error *error);

/* Ours. Keeps what the decisions need and what covers new ground, within max_vectors. */
Status reduce_by_decisions(const Step *step, bool *kept, Error *error);

/* A place keeps this many vectors where it has them and the cap allows, however redundant. */
size_t reduce_place_floor(const Model *model);
