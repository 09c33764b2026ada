/* What a handler answers with. */
#pragma once

#include "base/bytes.h"
#include "base/stage.h"

#include <jansson.h>

enum {
    REPLY_MAX_HEADERS = 12,
    STREAM_PIECE_SIZE = 4096,
};

/* A body without end. `next` waits about a second at most, and adds to `out` nothing or a piece
 * of at most STREAM_PIECE_SIZE; false ends the stream. */
typedef struct {
    bool (*next)(void *state, Buffer *out);
    void (*close)(void *state);
    void *state;
} Stream;

/* Zeroed, it is empty. Its content is `body`, unless there is a file or a stream. */
typedef struct {
    unsigned status;
    const char *type;
    Buffer body;
    bool has_file;
    int file;
    Stream stream;
    struct {
        const char *name;
        char *value;
    } headers[REPLY_MAX_HEADERS];
    size_t header_count;
} Reply;

void reply_clear(Reply *reply);

/* `name` is borrowed. */
void reply_header(Reply *reply, const char *name, const char *value);

/* These take over the value or the file, and return STATUS_OK for a handler to pass on. */
Status reply_json(Reply *reply, unsigned status, json_t *value);
Status reply_file(Reply *reply, int file, const char *type, const char *save_as);
Status reply_nothing(Reply *reply);

/* A list is written item by item, since a long one would take many times its size as a tree.
 * `next` is the cursor of the following page, or NULL. */
void reply_add_item(Reply *reply, json_t *item);
Status reply_list(Reply *reply, const char *next);

/* Gives the body an ETag, and makes the reply a 304 if `known`, which may be NULL, names it. */
Status reply_unless_known(Reply *reply, const char *known);

void reply_timings(Reply *reply, const Timings *timings);

/* Replaces the reply with an RFC 9457 problem. The one place where a failure becomes HTTP. */
void reply_problem(Reply *reply, const Error *error);
/* The same for a 405. */
void reply_wrong_method(Reply *reply, const Error *error, const char *allowed);

/* Appends compact JSON, and takes over the value. */
void buffer_append_json(Buffer *buffer, json_t *value);
