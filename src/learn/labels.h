/* Labels as robots really give them: a few wrong ones are not learned, but when a room truly
 * changes its name the new truth wins. What tells the two apart is consistency.
 *
 * Both functions need the step's Gram matrix and groups, and leave the groups true. */
#pragma once

#include "learn/assess.h"

/* Drops the vectors that the lessons show to be stale. Returns whether they overruled a place, and
 * marks the members that did so in `trusted`. */
bool labels_retire_stale(Step *step, const Verdict *verdicts, bool *trusted);

/* Drops the untrusted lessons whose labels seem wrong, and lists them in `outcome`. */
Status labels_set_aside(Step *step, const bool *trusted, Outcome *outcome, Error *error);
