/* The part of an operation that is not teaching: settings, renames and moves. */
#pragma once

#include "learn/step.h"

/* Gives the edited model, solved again where that is needed, or `parent` retained if the
 * operation changes nothing in it. */
Status edit_apply(Model *parent, const Operation *operation, Distances *distances, Pool *pool,
                  Model **out, Timings *timings, Error *error);
