#include "http/access.h"

#include "base/text.h"
#include "http/routes.h"

#include <arpa/inet.h>
#include <string.h>

#define MAKE_A_TOKEN "make one with toposd --data FOLDER --create-admin-token"

/* Any port will do, since tunnels and containers forward one to another. */
static bool is_loopback_host(const char *host) {
    char name[64];
    size_t length = *host == '[' ? strcspn(host, "]") + 1 : strcspn(host, ": ");
    snprintf(name, sizeof name, "%.*s", (int)length, host);
    struct in_addr address;
    if (inet_pton(AF_INET, name, &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return !strcasecmp(name, "localhost") || !strcasecmp(name, "localhost.") ||
           text_equal(name, "[::1]");
}

static bool origin_is_listed(const Request *request) {
    const char *origin = request->headers.origin;
    return origin && words_include(request->site->config->cors_origins, origin);
}

static bool origin_is_own(const Headers *headers) {
    const char *authority = strstr(headers->origin, "://");
    return authority && headers->host && !strcasecmp(authority + 3, headers->host);
}

static Status refuse_origin(const Request *request, Error *error) {
    return error_set(error, STATUS_FORBIDDEN,
                     "pages from the Origin %s may not call this server; list it in cors_origins",
                     request->headers.origin ? request->headers.origin : "that sent this");
}

Status access_check_sender(const Request *request, Error *error) {
    const Headers *headers = &request->headers;
    if (tokens_required(request->site->tokens))
        return STATUS_OK;
    if (headers->host && !is_loopback_host(headers->host))
        return error_set(error, STATUS_FORBIDDEN,
                         "without tokens the server answers only to localhost, not to the Host "
                         "%.100s; " MAKE_A_TOKEN,
                         headers->host);
    if (headers->forwarded)
        return error_set(error, STATUS_FORBIDDEN,
                         "a request that comes through a proxy needs a token; " MAKE_A_TOKEN);
    if (headers->origin && !origin_is_own(headers) && !origin_is_listed(request))
        return refuse_origin(request, error);
    return STATUS_OK;
}

static const char *bearer_secret(const Request *request) {
    const char *value = request->headers.authorization;
    size_t scheme = strlen("Bearer ");
    if (!value || strncasecmp(value, "Bearer ", scheme) != 0)
        return NULL;
    return value + scheme + strspn(value + scheme, " ");
}

Status access_identify(Request *request, Error *error) {
    Tokens *tokens = request->site->tokens;
    const char *secret = bearer_secret(request);
    if (secret && tokens_verify(tokens, secret, &request->arena, &request->caller))
        return STATUS_OK;
    /* toposd --create-admin-token may have made it a moment ago. */
    if (secret && !tokens_refresh(tokens, error) &&
        tokens_verify(tokens, secret, &request->arena, &request->caller))
        return STATUS_OK;
    if (!tokens_required(tokens)) {
        request->caller.role = ROLE_ADMIN;
        return STATUS_OK;
    }
    return error_set(error, STATUS_UNAUTHORIZED, "%s",
                     secret
                         ? "the token is not known, or has been revoked; ask an admin for another"
                         : "this server needs a token; send the header Authorization: Bearer "
                           "TOKEN");
}

bool access_has_lapsed(const Request *request) {
    Tokens *tokens = request->site->tokens;
    const char *secret = bearer_secret(request);
    AUTO_ARENA arena = {0};
    Token token;
    return tokens_required(tokens) && !(secret && tokens_verify(tokens, secret, &arena, &token));
}

bool access_sees(const Token *caller, const char *environment) {
    return !caller->environments || words_include(caller->environments, environment);
}

Status access_authorise(const Request *request, Error *error) {
    const Token *caller = &request->caller;
    Role needed = request->route->role;
    if (caller->role < needed)
        return error_set(error, STATUS_FORBIDDEN,
                         "this call needs a token with the role %s, and this one's is %s",
                         role_names[needed], role_names[caller->role]);
    if (request->name && !access_sees(caller, request->name))
        return error_set(error, STATUS_FORBIDDEN, "this token is not for the environment \"%s\"",
                         request->name);
    if (!request->name && needed == ROLE_ADMIN && (caller->environments || caller->robot))
        return error_set(error, STATUS_FORBIDDEN,
                         "this call is on the whole server, so it needs a token that is not tied "
                         "to environments or to a robot");
    return STATUS_OK;
}

Status access_robot(const Request *request, const char *named, const char **out, Error *error) {
    const char *own = request->caller.robot;
    if (own && named && !text_equal(own, named))
        return error_set(error, STATUS_FORBIDDEN,
                         "this token is for the robot \"%s\", and cannot speak for \"%s\"", own,
                         named);
    *out = own ? own : named;
    return STATUS_OK;
}

Status access_answer_preflight(Request *request, Error *error) {
    if (!origin_is_listed(request))
        return refuse_origin(request, error);
    Reply *reply = &request->reply;
    reply_header(reply, "Access-Control-Allow-Methods", "GET, PUT, POST, PATCH, DELETE");
    reply_header(reply, "Access-Control-Allow-Headers",
                 "Authorization, Content-Type, Idempotency-Key, If-None-Match, Prefer");
    reply_header(reply, "Access-Control-Max-Age", "3600");
    return reply_nothing(reply);
}

void access_share_reply(Request *request) {
    Reply *reply = &request->reply;
    if (*request->site->config->cors_origins)
        reply_header(reply, "Vary", "Origin");
    if (!origin_is_listed(request))
        return;
    reply_header(reply, "Access-Control-Allow-Origin", request->headers.origin);
    reply_header(reply, "Access-Control-Expose-Headers",
                 "ETag, Location, Retry-After, Server-Timing");
}

Status access_check_origins(const char *origins, Error *error) {
    AUTO_FREE char *list = text_copy(origins);
    char *rest = list;
    for (const char *origin; (origin = strtok_r(rest, " ,", &rest));) {
        const char *host = strstr(origin, "://");
        const char *plain = "abcdefghijklmnopqrstuvwxyz0123456789.-_:[]";
        if (!host || !host[3] || host[3 + strspn(host + 3, plain)])
            return error_set(error, STATUS_INVALID,
                             "\"%s\" in cors_origins is not an origin; write it as "
                             "https://fleet.example.org:8443, in lower case, with no path, last "
                             "slash or wildcard",
                             origin);
    }
    return STATUS_OK;
}
