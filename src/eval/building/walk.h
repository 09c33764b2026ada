/* A robot's tour of the simulated building, a little different for each seed. */
#pragma once

#include "base/pose.h"

#include <stdint.h>

/* `count` poses at equal times over the whole tour, for the caller to free. */
Pose *walk_create(uint64_t seed, size_t count);
