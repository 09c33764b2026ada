/* The work that no request asks for: quiet robots, frames for review, retries, idle caches. */
#pragma once

/* The housekeeper's thread; its argument is the service. It returns once that is stopping. */
void *housekeeping_run(void *service);
