/* Splits a multipart/form-data body (RFC 7578) that is wholly in memory. libmicrohttpd's own
 * splitter loses bytes at some buffer boundaries. */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"

typedef struct {
    char *field, *file; /* UTF-8; `file` is NULL for a part that is not a file */
    Bytes content;      /* within the body */
} Part;

typedef struct {
    Part *parts;
    size_t count;
} Form;

void form_clear(Form *form);

/* Does the content type, which may be NULL, say that a body is a form? */
bool form_is_declared(const char *content_type);

/* Does the body begin as a form does? Clients often leave the type out, or overwrite it. */
bool form_is_evident(Bytes body);

/* Adds at most `limit` parts to a zeroed form, which the caller clears even after a failure. */
Status form_split(Form *form, const char *content_type, Bytes body, size_t limit, Error *error);
