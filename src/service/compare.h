/* The difference between two models' vectors. */
#pragma once

#include "learn/model.h"
#include "service/history.h"

/* Its places are those of `from`, in their order, and then those that only `to` has. The version
 * numbers are left 0. */
Comparison compare_models(const Model *from, const Model *to, Arena *arena);
