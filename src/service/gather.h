/* Forming batches from the frames that robots send one by one. */
#pragma once

#include "service/internal.h"

/* Queues the frames of `robot`, or of every robot if it is NULL, and gives the queued batches. */
Status gather_flush(Environment *environment, const char *robot, Arena *arena, Batch **out,
                    size_t *count, Error *error);

/* Queues all frames if any is of `place`, so that a change to that place then reaches them too. */
Status gather_flush_for_place(Environment *environment, const char *place, Error *error);

/* Queues the frames of the robots that have gone quiet, if it is time to look. */
Status gather_quiet_robots(Environment *environment, Error *error);
