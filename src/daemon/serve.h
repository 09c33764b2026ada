/* The daemon's life, from opening its data folder to closing it. */
#pragma once

#include "daemon/configuration.h"

/* Serves until SIGTERM or SIGINT. Call it before any thread has been started. */
Status serve(const Configuration *given, Error *error);
