/* Results as CSV, with a row for each single measurement. */
#pragma once

#include "eval/output.h"

/* Of an Experiment: a row for each step and test, and one for each final vector. */
Writer tables_write_steps, tables_write_vectors;

/* Of a Timing for each contender. */
Writer tables_write_timings;
