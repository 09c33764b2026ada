/* The update methods: which lessons each trains on, and which frames it keeps afterwards. */
#pragma once

#include "learn/assess.h"

/* Decides what the step's lessons become. Returns false if there is nothing to solve yet. */
bool method_admit(Step *step, const Verdict *verdicts);

/* Solves the changed pairs, and leaves the draft with only what its method keeps. Needs the
 * step's Gram matrix and groups. A step without lessons drops only what is over the cap. */
Status method_train(Step *step, Timings *timings, Error *error);

/* The most lessons that one step of this model takes. */
size_t method_step_size(const Model *model);
