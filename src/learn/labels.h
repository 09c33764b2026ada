/* Labels as robots really give them: a few wrong ones are not learned, but when a room truly
 * changes its name the new truth wins. What tells the two apart is consistency. */
#pragma once

#include "learn/assess.h"

/* Drops the vectors that the lessons show to be stale, then the lessons whose labels seem wrong,
 * which it adds to the outcome. Needs the step's Gram matrix and groups, and keeps the groups true. */
Status labels_check(Step *step, const Verdict *verdicts, Outcome *outcome, Error *error);
