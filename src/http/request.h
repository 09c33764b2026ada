/* One request, from its headers to its reply. server.c feeds it; a route's handler reads it.
 *
 * All that can be refused from the headers alone is refused before the body is read. */
#pragma once

#include "http/body.h"
#include "http/connections.h"
#include "http/document.h"
#include "http/fields.h"
#include "http/multipart.h"
#include "http/reply.h"
#include "http/server.h"

typedef struct Route Route;
typedef struct Metrics Metrics;

/* What all requests share. */
typedef struct {
    const ServerConfig *config;
    const ServiceConfig *limits;
    Service *service;
    Pool *pool; /* the service's */
    Tokens *tokens;
    Admission *admission;
    Connections *connections;
    Metrics *metrics;
} Site;

/* The headers that matter, or NULL. Their values need not be UTF-8. */
typedef struct {
    const char *host, *origin, *authorization, *forwarded, *preflight;
    const char *content_type, *content_length, *content_encoding, *transfer_encoding, *expect;
    const char *prefer, *idempotency_key, *if_none_match;
} Headers;

typedef struct {
    const Site *site;
    const char *method, *path; /* the path is still percent-encoded */
    Headers headers;
    Fields query;

    /* Known from the headers. */
    const Route *route;
    const char *name, *item; /* the path's {name}, and its {place}, {id} or {file} */
    int64_t id;
    Token caller;
    Ticket ticket;

    /* Known when the handler is called. */
    Environment *environment; /* unless the route goes by name */
    Bytes content;
    Document document;
    Form form;
    Fields fields; /* of the document */

    Body body;
    Arena arena;
    Reply reply; /* once it has a status, the request is answered */
} Request;

/* These two take what the client sent, still percent-encoded where it is part of the URL.
 * A header's value is borrowed. A parameter's value may be NULL. */
void request_add_header(Request *request, const char *name, const char *value);
void request_add_parameter(Request *request, const char *name, const char *value);

/* What the headers declare; SIZE_MAX for a chunked body. */
size_t request_length(const Request *request);

/* The three steps, each of which may answer the request, after which the others do nothing. */
void request_begin(Request *request);
void request_receive(Request *request, const void *data, size_t size);
void request_finish(Request *request);

/* Answers with a problem, and lets go of the body. */
void request_refuse(Request *request, const Error *error);

void request_clear(Request *request);

/* Reads the content as JSON into `document` and `fields`. */
Status request_parse_json(Request *request, Error *error);

/* Reads dry_run, from the URL or the body. */
bool request_is_dry_run(Request *request);
