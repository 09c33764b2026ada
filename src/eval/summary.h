/* Results as JSON, with means and deviations over the orderings. The report draws from it. */
#pragma once

#include "eval/experiment.h"
#include "eval/output.h"
#include "eval/timing.h"

json_t *summary_of_experiment(const Experiment *experiment);
json_t *summary_of_timings(const Timing *timings);

/* Where the final vectors of the first ordering lie, and pictures of some of the oldest. */
Status summary_of_map(const Experiment *experiment, json_t **out, Error *error);
