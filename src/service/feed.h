/* The sending side of events.h: a ring of an environment's latest events. Thread-safe. */
#pragma once

#include "service/events.h"
#include "service/internal.h"

Feed *feed_create(void);
void feed_free(Feed *feed);

/* Never waits for a listener. */
void feed_post(Feed *feed, const Event *event);

/* Gives every listener, now and later, EVENT_END. */
void feed_end(Feed *feed);
