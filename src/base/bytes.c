#include "base/bytes.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

DEFINE_AUTO(FILE, fclose);

void buffer_clear(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){buffer->data, buffer->size};
}

void *buffer_extend(Buffer *buffer, size_t size) {
    if (!buffer->data || size > buffer->capacity - buffer->size) {
        buffer->capacity = buffer->size + (size > buffer->size ? size : buffer->size);
        buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void buffer_append(Buffer *buffer, const void *data, size_t size) {
    if (size)
        memcpy(buffer_extend(buffer, size), data, size);
}

void buffer_append_text(Buffer *buffer, const char *text) {
    uint32_t size = text ? strlen(text) + 1 : 0;
    BUFFER_PUT(buffer, uint32_t, size);
    buffer_append(buffer, text, size);
}

Status buffer_append_file(Buffer *buffer, const char *path, size_t limit, Error *error) {
    enum {
        CHUNK = 1 << 16
    };
    AUTO(FILE) *file = fopen(path, "rbe");
    size_t start = buffer->size;
    while (file && !feof(file) && !ferror(file)) {
        size_t got = fread(buffer_extend(buffer, CHUNK), 1, CHUNK, file);
        buffer->size -= CHUNK - got;
        if (buffer->size - start > limit)
            return error_set(error, STATUS_TOO_LARGE, "%s is larger than %zu bytes", path, limit);
    }
    if (file && !ferror(file))
        return STATUS_OK;
    Status status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_INVALID;
    return error_set(error, status, "cannot read %s: %s", path, strerror(errno));
}

static const uint8_t *reader_take(Reader *reader, size_t count, size_t size) {
    if (reader->failed || (size && count > reader->rest.size / size)) {
        reader->failed = true;
        return NULL;
    }
    const uint8_t *data = reader->rest.data;
    reader->rest = (Bytes){data + count * size, reader->rest.size - count * size};
    return data;
}

void reader_copy(Reader *reader, void *out, size_t size) {
    const uint8_t *data = reader_take(reader, size, 1);
    if (data)
        memcpy(out, data, size);
    else
        memset(out, 0, size);
}

void *reader_array(Reader *reader, size_t count, size_t size) {
    const uint8_t *data = reader_take(reader, count, size);
    return data ? memory_copy(data, count, size) : NULL;
}

const char *reader_text(Reader *reader) {
    uint32_t size = READER_GET(reader, uint32_t);
    const char *text = size ? (const char *)reader_take(reader, size, 1) : NULL;
    if (text && (text[size - 1] || !text_is_utf8(text, size - 1)))
        reader->failed = true;
    return reader->failed ? NULL : text;
}
