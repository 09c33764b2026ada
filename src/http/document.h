/* A body of JSON. jansson reads it, but for the pictures: it would take longer over a picture's
 * base64 than learning from it does, and make three copies. Those stay in the body, and jansson
 * sees "#0", "#1" and so on in their place. */
#pragma once

#include "base/bytes.h"
#include "http/admission.h"

#include <jansson.h>

enum {
    DOCUMENT_MAX_DEPTH = 16
};

typedef struct {
    json_t *root; /* an object, whose numbers are all reals */
    Bytes *pictures;
    size_t picture_count;
} Document;

/* Does it begin as JSON does? No picture does. */
bool document_is_evident(Bytes body);

/* Fills a zeroed document, which borrows `body`, and which the caller clears even after a failure.
 * The ticket pays beforehand for the parsed form, and for the decoded pictures. */
Status document_parse(Document *document, Bytes body, Ticket *ticket, Error *error);
void document_clear(Document *document);

/* The base64 that the value of an "image" field stands for, bare or in a data: URL. */
Bytes document_picture(Document *document, const char *value);

/* Decodes that, in either alphabet, padded or not, wrapped or not. Thread-safe. The caller frees
 * `*data`, even after a failure. */
Status document_decode(Bytes text, uint8_t **data, size_t *size, Error *error);
