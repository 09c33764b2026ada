/* A path is split before it is decoded, so that a place's name may hold a slash. */
#include "http/routes.h"

#include "base/text.h"

#include <microhttpd.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t length;
} Span;

typedef struct {
    Span name, item;
    bool numbered;
} Captures;

char *url_decode(const char *text, size_t length, Error *error) {
    AUTO_FREE char *decoded = memcpy(NEW(char, length + 1), text, length);
    if (text_is_utf8(decoded, MHD_http_unescape(decoded)))
        return TAKE(decoded);
    error_format(error, STATUS_INVALID, "\"%.*s\" in the URL is not UTF-8, or has a NUL",
                 length < 100 ? (int)length : 100, text);
    return NULL;
}

/* A slash at the end makes no difference. */
static bool matches(const char *pattern, const char *path, Captures *out) {
    *out = (Captures){0};
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        Span span = {path, strcspn(path, "/")};
        if (!span.length)
            return false;
        *(strncmp(pattern, "{name}", strlen("{name}")) ? &out->item : &out->name) = span;
        out->numbered = !strncmp(pattern, "{id}", strlen("{id}"));
        pattern = strchr(pattern, '}') + 1;
        path += span.length;
    }
    return !*path || text_equal(path, "/");
}

static Status decode_capture(Request *request, Span span, const char **out, Error *error) {
    if (span.text)
        *out = arena_adopt(&request->arena, url_decode(span.text, span.length, error));
    return span.text && !*out ? error->status : STATUS_OK;
}

static Status read_captures(Request *request, const Captures *captures, Error *error) {
    TRY(decode_capture(request, captures->name, &request->name, error));
    TRY(decode_capture(request, captures->item, &request->item, error));
    double number;
    if (captures->numbered &&
        !(text_to_number(request->item, &number) && number_to_count(number, &request->id)))
        return error_set(error, STATUS_NOT_FOUND,
                         "\"%s\" in the path is not an id, which is a number", request->item);
    return STATUS_OK;
}

Status route_find(Request *request, Error *error) {
    const char *method = text_equal(request->method, "HEAD") ? "GET" : request->method;
    for (size_t i = 0; i < route_count; i++) {
        Captures captures;
        if (!strcmp(routes[i].method, method) &&
            matches(routes[i].path, request->path, &captures)) {
            request->route = &routes[i];
            return read_captures(request, &captures, error);
        }
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "there is nothing at %.200s; the API begins at /v1/environments",
                     request->path);
}

Status route_refuse(Request *request, const Error *cause, Error *error) {
    char allowed[64] = "";
    for (size_t i = 0; i < route_count && !request->route; i++) {
        Captures captures;
        size_t length = strlen(allowed);
        if (matches(routes[i].path, request->path, &captures))
            snprintf(allowed + length, sizeof allowed - length, "%s%s%s", length ? ", " : "",
                     routes[i].method, text_equal(routes[i].method, "GET") ? ", HEAD" : "");
    }
    if (!*allowed) {
        *error = *cause;
        return error->status;
    }
    error_format(error, STATUS_INVALID, "%.200s takes %s, not %.20s", request->path, allowed,
                 request->method);
    reply_wrong_method(&request->reply, error, allowed);
    return STATUS_OK;
}
