/* Frames on their way from a prediction, which must not wait for the disk, to the store for
 * review. It is small, and what does not fit is not kept. Thread-safe. */
#pragma once

#include "service/internal.h"

Inbox *inbox_create(void);
void inbox_free(Inbox *inbox);

bool inbox_has_room(const Inbox *inbox);

/* Takes over the description's buffers, if there is room. */
void inbox_post(Inbox *inbox, const char *robot, Time time, Description *description);

/* Moves what the environment's inbox holds into its store. */
Status inbox_deliver(Environment *environment, Error *error);
