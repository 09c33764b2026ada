/* Talking to systemd. Without it, or in a build without libsystemd, nothing happens. */
#pragma once

#include "base/error.h"

/* The listening socket that systemd has passed on, or -1. Fails if there are several. */
Status supervisor_socket(int *out, Error *error);

/* Sends a state such as "READY=1". */
void supervisor_tell(const char *state);

/* Shows the watchdog, if there is one, that the daemon is alive. */
void supervisor_reassure(void);
