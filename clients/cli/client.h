/* Calls to one server over one kept connection. The only user of libcurl. */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"

#include <jansson.h>
#include <stdio.h>

DEFINE_AUTO(json_t, json_decref);

typedef struct {
    const char *url;
    const char *token;  /* or NULL */
    const char *cacert; /* or NULL, for the system's authorities */
    double patience;    /* seconds for which a call is retried */
} Server;

/* A call has one of `json`, `body` and `upload`, or none. */
typedef struct {
    const char *method;
    const char *route;           /* in which {0}, {1}... stand for `segments` */
    const char *const *segments; /* any text */
    json_t *query;               /* an object of plain values, or NULL */
    json_t *json;
    Bytes body;
    const char *content_type; /* of `body` */
    FILE *upload;
    FILE *download; /* takes the reply, unless that is an error */
    bool keyed;     /* send an Idempotency-Key */
    bool harmless;  /* repeating it changes nothing, as with any GET or PUT */
} Call;

#define ENVIRONMENT "/v1/environments/{0}"

typedef struct Client Client;

Status client_create(Server server, Client **out, Error *error);
void client_free(Client *client);
DEFINE_AUTO(Client, client_free);

/* "host:port" of the server, which the caller frees. */
char *client_address(const Client *client);

/* A call that the server turns away for now is retried when it says. One whose fate is unknown is
 * retried only if that is harmless. A server that cannot be reached is STATUS_UNAVAILABLE. The
 * reply, for the caller to release, is an empty object if there is none. `reply` may be NULL. */
Status client_call(Client *client, Call call, json_t **reply, Error *error);

/* Gets up to `most` items from the pages of a list, as {"items": [...]}. */
Status client_list(Client *client, Call call, size_t most, json_t **reply, Error *error);

void client_sleep(double seconds);
