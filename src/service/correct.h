/* Undoing mistakes. Each call takes its turn in the environment's queue, waits, and gives its row
 * of the history; that is still queued only if the daemon began to stop meanwhile.
 *
 * A dry run changes nothing. It gives the row as far as it can be foreseen, with an id of 0:
 * `frames` and `places` count the current vectors that would be relabelled or removed, and
 * `version` is the current one or, for a rollback, the one that it would go back to. */
#pragma once

#include "service/service.h"

/* Gives the frames that match to `place`, or deletes them if it is NULL. The match must have a
 * condition, and every id and place in it must exist. */
Status correct_frames(Environment *environment, const Match *match, const char *place, bool dry_run,
                      Arena *arena, Batch *out, Error *error);

/* Renames a place, merges it into `to` if that exists, or deletes it if `to` is NULL. */
Status correct_place(Environment *environment, const char *from, const char *to, bool dry_run,
                     Arena *arena, Batch *out, Error *error);

/* Leaves nothing of a frame's picture or descriptor in the data folder, under any id. */
Status correct_erase(Environment *environment, FrameId id, bool dry_run, Arena *arena, Batch *out,
                     Error *error);

/* Goes back to a version or, if `time` is not TIME_NONE, to the newest one kept from then. */
Status correct_rollback(Environment *environment, int64_t version, Time time, bool dry_run,
                        Arena *arena, Batch *out, Error *error);

/* Retracts batch `id` or, if `robot` is not NULL, all that it has taught since `since`, which may
 * be TIME_NONE. */
Status correct_retract(Environment *environment, int64_t id, const char *robot, Time since,
                       bool dry_run, Arena *arena, Batch *out, Error *error);
