/* Listening to an environment. A listener that falls far behind misses events, and holds up
 * nobody. */
#pragma once

#include "service/environment.h"

typedef enum {
    EVENT_NONE, /* the wait ran out */
    EVENT_PLACE,
    EVENT_VERSION,
    EVENT_END, /* the environment is gone or replaced, or the daemon is stopping */
} EventKind;

typedef struct {
    EventKind kind;
    int64_t version;
    char robot[NAME_MAX_BYTES + 1];
    char place[NAME_MAX_BYTES + 1]; /* empty for somewhere unknown */
    double confidence;
    Time time;
} Event;

/* For one thread at a time. It holds its own reference to the environment. */
typedef struct Listener Listener;

/* Fails as STATUS_UNAVAILABLE past the limit on listeners. */
Status listener_open(Environment *environment, Listener **out, Error *error);
void listener_close(Listener *listener);

/* Waits at most `seconds` for the next event. */
void listener_next(Listener *listener, double seconds, Event *out);
