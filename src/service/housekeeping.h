/* The work that no request asks for: quiet robots, frames for review, retries, idle caches. */
#pragma once

#include "service/service.h"

/* Says that a batch is about to be described, so that the store can be tidied meanwhile. */
void housekeeping_note_lull(Environment *environment);

/* The housekeeper's thread; its argument is the service. It returns once that is stopping. */
void *housekeeping_run(void *argument);
