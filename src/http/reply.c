#include "http/reply.h"

#include "base/memory.h"
#include "base/text.h"

#include <microhttpd.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

static const unsigned http_statuses[] = {
    [STATUS_INVALID] = 400,     [STATUS_UNAUTHORIZED] = 401,  [STATUS_FORBIDDEN] = 403,
    [STATUS_NOT_FOUND] = 404,   [STATUS_CONFLICT] = 409,      [STATUS_TOO_LARGE] = 413,
    [STATUS_UNSUPPORTED] = 415, [STATUS_UNPROCESSABLE] = 422, [STATUS_BUSY] = 429,
    [STATUS_UNAVAILABLE] = 503, [STATUS_NO_SPACE] = 507,      [STATUS_INTERNAL] = 500,
};

static int append_piece(const char *piece, size_t size, void *buffer) {
    buffer_append(buffer, piece, size);
    return 0;
}

void buffer_append_json(Buffer *buffer, json_t *value) {
    /* Fifteen digits print 0.1 as that. Values are built from checked text, so none is NULL
     * unless memory has run out; null then keeps a list well formed. */
    json_dump_callback(value ? value : json_null(), append_piece, buffer,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

void reply_clear(Reply *reply) {
    buffer_clear(&reply->body);
    if (reply->has_file)
        close(reply->file);
    if (reply->stream.close)
        reply->stream.close(reply->stream.state);
    for (size_t i = 0; i < reply->header_count; i++)
        free(reply->headers[i].value);
    *reply = (Reply){0};
}

void reply_header(Reply *reply, const char *name, const char *value) {
    if (reply->header_count == REPLY_MAX_HEADERS)
        abort();
    reply->headers[reply->header_count].name = name;
    reply->headers[reply->header_count++].value = text_copy(value);
}

Status reply_json(Reply *reply, unsigned status, json_t *value) {
    reply->status = status;
    reply->type = "application/json";
    buffer_append_json(&reply->body, value);
    buffer_append(&reply->body, "\n", 1);
    return STATUS_OK;
}

Status reply_file(Reply *reply, int file, const char *type, const char *save_as) {
    AUTO_FREE char *disposition = text_format("attachment; filename=\"%s\"", save_as);
    reply_header(reply, "Content-Disposition", disposition);
    reply->status = MHD_HTTP_OK;
    reply->type = type;
    reply->has_file = true;
    reply->file = file;
    return STATUS_OK;
}

Status reply_nothing(Reply *reply) {
    reply->status = MHD_HTTP_NO_CONTENT;
    return STATUS_OK;
}

#define LIST_OPENING "{\"items\":["

void reply_add_item(Reply *reply, json_t *item) {
    const char *before = reply->body.size ? "," : LIST_OPENING;
    buffer_append(&reply->body, before, strlen(before));
    buffer_append_json(&reply->body, item);
}

Status reply_list(Reply *reply, const char *next) {
    reply->status = MHD_HTTP_OK;
    reply->type = "application/json";
    buffer_append_format(&reply->body, "%s],\"next\":", reply->body.size ? "" : LIST_OPENING);
    buffer_append_json(&reply->body, next ? json_string(next) : json_null());
    buffer_append(&reply->body, "}\n", 2);
    return STATUS_OK;
}

Status reply_unless_known(Reply *reply, const char *known) {
    uint8_t hash[crypto_generichash_BYTES_MIN];
    char digits[2 * sizeof hash + 1];
    crypto_generichash(hash, sizeof hash, reply->body.data, reply->body.size, NULL, 0);
    AUTO_FREE char *tag =
        text_format("\"%s\"", sodium_bin2hex(digits, sizeof digits, hash, sizeof hash));
    reply_header(reply, "ETag", tag);
    reply_header(reply, "Cache-Control", "private, no-cache");
    /* libmicrohttpd leaves out the body of a 304. */
    if (known && (strstr(known, tag) || text_equal(known, "*"))) {
        reply->status = MHD_HTTP_NOT_MODIFIED;
        reply->type = NULL;
    }
    return STATUS_OK;
}

void reply_timings(Reply *reply, const Timings *timings) {
    char text[STAGE_COUNT * 48];
    size_t length = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        long microseconds = (long)(timings->seconds[stage] * 1e6 + 0.5);
        if (timings->seconds[stage] > 0)
            length += snprintf(text + length, sizeof text - length, "%s%s;dur=%ld.%03ld",
                               length ? ", " : "", stage_name(stage), microseconds / 1000,
                               microseconds % 1000);
    }
    if (length)
        reply_header(reply, "Server-Timing", text);
}

static void write_problem(Reply *reply, unsigned status, const Error *error) {
    reply_clear(reply);
    reply_json(reply, status,
               json_pack("{ss ss si ss}", "type", "about:blank", "title",
                         MHD_get_reason_phrase_for(status), "status", (int)status, "detail",
                         error->message));
    reply->type = "application/problem+json";
}

void reply_problem(Reply *reply, const Error *error) {
    write_problem(reply, http_statuses[error->status], error);
    if (error->status == STATUS_BUSY || error->status == STATUS_UNAVAILABLE)
        reply_header(reply, "Retry-After", "1");
    if (error->status == STATUS_UNAUTHORIZED)
        reply_header(reply, "WWW-Authenticate", "Bearer realm=\"topos\"");
}

void reply_wrong_method(Reply *reply, const Error *error, const char *allowed) {
    write_problem(reply, MHD_HTTP_METHOD_NOT_ALLOWED, error);
    reply_header(reply, "Allow", allowed);
}
