/* What a model makes of lessons before it learns them. */
#pragma once

#include "learn/reading.h"
#include "learn/step.h"

typedef struct {
    int guess;                 /* the likeliest place, or -1 if none is known */
    bool sure;                 /* recognised, and with little room for another place */
    bool novel;                /* learning it would add something */
    PlaceReading guessed, own; /* `own` has a likeness of 0 if the lesson's place is new */
} Verdict;

/* Gives a verdict of `parent` on each lesson of a step that was drafted from it. */
Status assess_lessons(const Model *parent, const Step *step, Verdict *out, Error *error);

/* Adds verdicts to the outcome's confusions and contradictions. Its novelty gains the count of
 * novel lessons, until assess_finish() makes that a share and raises the flag if it is due. */
void assess_record(const Model *parent, const Step *step, const Verdict *verdicts,
                   Outcome *outcome);
void assess_finish(Outcome *outcome, size_t lessons);
