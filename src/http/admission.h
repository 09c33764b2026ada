/* Shares the server among the requests in flight. Nothing here waits: what does not fit is
 * refused, with STATUS_BUSY when the caller or its environment has had its share, and with
 * STATUS_UNAVAILABLE when the server is full. Thread-safe. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

typedef enum {
    RESOURCE_MEMORY,
    RESOURCE_SPOOL, /* bodies on disk */
    RESOURCE_COUNT,
} Resource;

typedef struct Admission Admission;

/* What one request holds. A caller is a token and a robot. The texts may be NULL, and are
 * borrowed until it leaves. */
typedef struct Ticket {
    int64_t token;
    const char *robot, *environment;
    size_t held[RESOURCE_COUNT];
    bool listens;
    Admission *admission; /* NULL until it has entered */
    LIST_ENTRY(Ticket) link;
} Ticket;

Admission *admission_create(size_t requests, size_t memory, size_t spool);
void admission_free(Admission *admission);

/* A caller may have a quarter of the requests, and an environment a half. */
Status admission_enter(Admission *admission, Ticket *ticket, Error *error);

/* Takes more bytes. With several requests, an environment may hold half of them.
 * STATUS_TOO_LARGE if the request could not fit even in an idle server. */
Status ticket_reserve(Ticket *ticket, Resource resource, size_t bytes, Error *error);

/* Takes one of the server's `limit` streams of events, of which a token may have half. */
Status ticket_listen(Ticket *ticket, size_t limit, Error *error);

/* Gives back all that it holds. Harmless if it never entered. */
void ticket_leave(Ticket *ticket);

size_t admission_held(Admission *admission, Resource resource);
