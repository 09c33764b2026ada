/* Hands the weights of dropped vectors to those that stay (Luo et al. 2006, eq. 5). */
#pragma once

#include "learn/step.h"

/* Drops each member to train on that is not marked in `kept`, and projects every machine that
 * used one onto the kept vectors of its own two places. Where there is no such projection, it
 * solves the machine again on those vectors. */
Status fold_onto(Step *step, const bool *kept, Error *error);
