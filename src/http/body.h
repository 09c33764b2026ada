/* A request's body as it arrives: in memory or, once it is large, in a nameless file. */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"
#include "http/admission.h"
#include "service/service.h"

/* Set the first four fields, and zero the rest. */
typedef struct {
    Service *service; /* whose data folder takes the file */
    Ticket *ticket;   /* which pays for the memory or the disk */
    size_t limit;
    const char *remedy; /* for a body past the limit */

    uint8_t *data;
    size_t size, capacity;
    bool spooled;
    int file;
} Body;

/* Makes room for the length that the headers declare, or refuses it. */
Status body_expect(Body *body, size_t length, Error *error);
Status body_append(Body *body, const void *data, size_t size, Error *error);

/* The whole of it, until it is cleared. Call it once. */
Status body_finish(Body *body, Bytes *out, Error *error);
void body_clear(Body *body);
