/* Serving under a cap on the process's memory, as from ulimit -v or -d. */
#pragma once

#include "daemon/configuration.h"

/* If there is such a cap, lowers the limits that would not fit in it, and logs each. Call it before
 * any thread starts. */
Configuration memory_cap_fit(Configuration configuration);
