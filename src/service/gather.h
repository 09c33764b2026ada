/* Forming batches from the frames that robots send one by one. */
#pragma once

#include "service/internal.h"

/* Queues the frames of `robot`, or of every robot if it is NULL, and gives the queued batches. */
Status gather_flush(Environment *environment, const char *robot, Arena *arena, Batch **out,
                    size_t *count, Error *error);

/* Queues the frames of the robots that have gone quiet, if it is time to look. */
Status gather_quiet_robots(Environment *environment, Error *error);
