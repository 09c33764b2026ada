#include "http/request.h"

#include "base/log.h"
#include "base/text.h"
#include "http/access.h"
#include "http/routes.h"
#include "service/environment.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_PLAIN_JSON = 4 << 20
};

static const struct {
    const char *name;
    size_t offset;
} known_headers[] = {
    {"Host", offsetof(Headers, host)},
    {"Content-Length", offsetof(Headers, content_length)},
    {"Content-Type", offsetof(Headers, content_type)},
    {"Authorization", offsetof(Headers, authorization)},
    {"Content-Encoding", offsetof(Headers, content_encoding)},
    {"Transfer-Encoding", offsetof(Headers, transfer_encoding)},
    {"Expect", offsetof(Headers, expect)},
    {"Origin", offsetof(Headers, origin)},
    {"Access-Control-Request-Method", offsetof(Headers, preflight)},
    {"Prefer", offsetof(Headers, prefer)},
    {"Idempotency-Key", offsetof(Headers, idempotency_key)},
    {"If-None-Match", offsetof(Headers, if_none_match)},
    {"Forwarded", offsetof(Headers, forwarded)},
    {"Via", offsetof(Headers, forwarded)},
    {"X-Forwarded-For", offsetof(Headers, forwarded)},
    {"X-Forwarded-Host", offsetof(Headers, forwarded)},
    {"X-Forwarded-Proto", offsetof(Headers, forwarded)},
    {"X-Real-IP", offsetof(Headers, forwarded)},
};

void request_add_header(Request *request, const char *name, const char *value) {
    for (size_t i = 0; i < COUNT_OF(known_headers); i++) {
        const char **field = (const char **)((char *)&request->headers + known_headers[i].offset);
        if (!*field && !strcasecmp(name, known_headers[i].name))
            *field = value ? value : ""; /* the first counts, as it does for libmicrohttpd */
    }
}

void request_add_parameter(Request *request, const char *name, const char *value) {
    Fields *query = &request->query;
    if (query->error.status || (!*name && !value))
        return;
    AUTO_FREE char *key = url_decode(name, strlen(name), &query->error);
    AUTO_FREE char *text = key && value ? url_decode(value, strlen(value), &query->error) : NULL;
    if (query->error.status)
        return;
    if (json_object_get(query->object, key))
        error_format(&query->error, STATUS_INVALID, "the parameter \"%s\" is given twice", key);
    if (!query->object)
        query->object = json_object();
    if (json_object_set_new(query->object, key, text ? json_string(text) : json_true()))
        error_format(&query->error, STATUS_UNAVAILABLE, "there is no memory to read the URL");
}

size_t request_length(const Request *request) {
    const Headers *headers = &request->headers;
    if (headers->transfer_encoding)
        return SIZE_MAX;
    size_t length = headers->content_length ? strtoull(headers->content_length, NULL, 10) : 0;
    return length - (length == SIZE_MAX);
}

void request_refuse(Request *request, const Error *error) {
    if (error->status == STATUS_INTERNAL || error->status == STATUS_NO_SPACE)
        log_line(LOG_ERR, "%s %s: %s", request->method, request->path, error->message);
    reply_problem(&request->reply, error);
    body_clear(&request->body);
    ticket_leave(&request->ticket);
}

static void choose_limit(const Request *request, Body *body) {
    const ServerConfig *config = request->site->config;
    if (request->route->takes == TAKES_JSON) {
        body->limit = MAX_PLAIN_JSON;
        body->remedy = "it takes a small JSON object at most";
    } else if (request->route->takes == TAKES_FILE) {
        body->limit = (size_t)config->max_spool_mb << 20;
        body->remedy = "raise max_spool_mb, or export without history";
    } else if (form_is_declared(request->headers.content_type)) {
        body->limit = (size_t)config->max_form_mb << 20;
        body->remedy = "send the frames in several requests";
    } else {
        body->limit = (size_t)config->max_body_mb << 20;
        body->remedy = "send less at a time, or a multipart form, whose limit is higher";
    }
}

static Status prepare_body(Request *request, Error *error) {
    const Headers *headers = &request->headers;
    if (headers->content_encoding && strcasecmp(headers->content_encoding, "identity") != 0)
        return error_set(error, STATUS_UNSUPPORTED,
                         "Content-Encoding %s is not read; send the body uncompressed",
                         headers->content_encoding);
    if (headers->transfer_encoding && strcasecmp(headers->transfer_encoding, "chunked") != 0)
        return error_set(error, STATUS_INVALID, "Transfer-Encoding may only be chunked");
    request->body = (Body){.service = request->site->service, .ticket = &request->ticket};
    choose_limit(request, &request->body);
    size_t length = request_length(request);
    return body_expect(&request->body, length == SIZE_MAX ? 0 : length, error);
}

static Status find_environment(Request *request, Environment **out, Error *error) {
    if (!request->name || request->route->by_name)
        return STATUS_OK;
    return environment_find(request->site->service, request->name, out, error);
}

static Status admit(Request *request, Error *error) {
    const char *robot = json_string_value(field_value(&request->query, "robot"));
    request->ticket = (Ticket){.token = request->caller.id,
                               .robot = request->caller.robot ? request->caller.robot : robot,
                               .environment = request->name};
    return admission_enter(request->site->admission, &request->ticket, error);
}

static Status begin(Request *request, Error *error) {
    TRY(access_check_sender(request, error));
    if (text_equal(request->method, "OPTIONS") && request->headers.preflight)
        return access_answer_preflight(request, error);

    /* A stranger is asked for a token before being told anything of the path. */
    Error unrouted = {0};
    route_find(request, &unrouted);
    if (!request->route || request->route->role != ROLE_NONE)
        TRY(access_identify(request, error));
    if (unrouted.status)
        return route_refuse(request, &unrouted, error);
    TRY(access_authorise(request, error));

    request->query.in_url = true;
    fields_allow(&request->query, request->route->parameters);
    TRY(fields_check(&request->query, error));
    AUTO(Environment) *environment = NULL; /* not kept: an import may replace it meanwhile */
    TRY(find_environment(request, &environment, error));
    /* Calls that need no token take no share, so that strangers can use up none. */
    if (request->route->role != ROLE_NONE)
        TRY(admit(request, error));
    else if (request_length(request))
        return error_set(error, STATUS_INVALID, "this call takes no body");
    return prepare_body(request, error);
}

void request_begin(Request *request) {
    Error error;
    if (!request->reply.status && begin(request, &error))
        request_refuse(request, &error);
}

void request_receive(Request *request, const void *data, size_t size) {
    Error error;
    if (!request->reply.status && body_append(&request->body, data, size, &error))
        request_refuse(request, &error);
}

Status request_parse_json(Request *request, Error *error) {
    TRY(document_parse(&request->document, request->content, &request->ticket, error));
    request->fields.object = request->document.root;
    return STATUS_OK;
}

bool request_is_dry_run(Request *request) {
    return field_switch(&request->query, "dry_run", false) ||
           field_switch(&request->fields, "dry_run", false);
}

/* The service logs what changed; this adds who asked for it. */
static void log_administration(Request *request) {
    if (request->caller.id && request->route->role == ROLE_ADMIN && !request_is_dry_run(request))
        log_line(LOG_INFO, "%s %s by token %" PRId64, request->method, request->path,
                 request->caller.id);
}

static Status finish(Request *request, Error *error) {
    const Route *route = request->route;
    TRY(body_finish(&request->body, &request->content, error));
    TRY(find_environment(request, &request->environment, error));
    if (route->takes == TAKES_JSON && request->content.size) {
        TRY(request_parse_json(request, error));
        if (!text_equal(route->fields, ANY_SETTING))
            fields_allow(&request->fields, route->fields);
        TRY(fields_check(&request->fields, error));
    }
    TRY(route->handle(request, error));
    log_administration(request);
    return STATUS_OK;
}

/* Before the reply is sent, so that a slow reader holds none of it. */
static void release_input(Request *request) {
    document_clear(&request->document);
    form_clear(&request->form);
    body_clear(&request->body);
    if (request->environment)
        environment_release(TAKE(request->environment));
}

void request_finish(Request *request) {
    Error error;
    if (!request->reply.status && finish(request, &error))
        request_refuse(request, &error);
    release_input(request);
    /* What takes long to send goes on counting towards its caller's share. */
    if (!request->reply.stream.next && !request->reply.has_file) {
        ticket_leave(&request->ticket);
        arena_clear(&request->arena);
    }
}

void request_clear(Request *request) {
    release_input(request);
    ticket_leave(&request->ticket);
    reply_clear(&request->reply);
    json_decref(request->query.object);
    arena_clear(&request->arena);
}
