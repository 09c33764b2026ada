/* Runs of bytes, and the writing and reading of binary records. Records are little-endian. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored records are little-endian");

/* Borrowed bytes. */
typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

/* All but the first `count`, of which there must be so many. */
Bytes bytes_skip(Bytes bytes, size_t count);
bool bytes_begin_with(Bytes bytes, const char *text);
/* Without UTF-8's byte order mark. */
Bytes bytes_without_mark(Bytes text);
/* Takes a line that ends in LF, CR or CRLF from `rest`, and gives it without that ending. */
Bytes bytes_take_line(Bytes *rest);

/* Owned bytes that grow. Zeroed, it is empty. */
typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Buffer;

#define AUTO_BUFFER __attribute__((cleanup(buffer_clear))) Buffer

/* Frees the bytes, and leaves the buffer empty. */
void buffer_clear(Buffer *buffer);
Bytes buffer_bytes(const Buffer *buffer);
/* Adds `size` bytes that the caller must fill, and returns them. */
void *buffer_extend(Buffer *buffer, size_t size);
void buffer_append(Buffer *buffer, const void *data, size_t size);
/* Appends text without its NUL. */
void buffer_append_format(Buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Appends a text, which may be NULL, for reader_text(). */
void buffer_append_text(Buffer *buffer, const char *text);
/* Appends a whole file. Fails, naming it, if it cannot be read or has more than `limit` bytes. */
Status buffer_append_file(Buffer *buffer, const char *path, size_t limit, Error *error);

/* Reads an untrusted record. Past its end `failed` is set and all reads give zeros, so that one
 * check after many reads is enough. */
typedef struct {
    Bytes rest;
    bool failed;
} Reader;

/* The next `size` bytes, within the record, or NULL. */
const uint8_t *reader_take(Reader *reader, size_t size);
void reader_copy(Reader *reader, void *out, size_t size);
/* Valid UTF-8 within the record, or NULL. */
const char *reader_text(Reader *reader);

#define BUFFER_PUT(buffer, Type, value) buffer_append(buffer, &(Type){value}, sizeof(Type))
#define READER_GET(reader, Type)               \
    ({                                         \
        Type got;                              \
        reader_copy(reader, &got, sizeof got); \
        got;                                   \
    })
