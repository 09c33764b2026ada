#include "base/bytes.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

Bytes bytes_skip(Bytes bytes, size_t count) {
    return count ? (Bytes){bytes.data + count, bytes.size - count} : bytes;
}

bool bytes_begin_with(Bytes bytes, const char *text) {
    return bytes.size >= strlen(text) && !memcmp(bytes.data, text, strlen(text));
}

Bytes bytes_without_mark(Bytes text) {
    return bytes_skip(text, bytes_begin_with(text, "\xef\xbb\xbf") ? 3 : 0);
}

Bytes bytes_take_line(Bytes *rest) {
    Bytes line = {rest->data, 0};
    while (line.size < rest->size && line.data[line.size] != '\n' && line.data[line.size] != '\r')
        line.size++;
    *rest = bytes_skip(*rest, line.size);
    *rest = bytes_skip(*rest, bytes_begin_with(*rest, "\r\n") ? 2 : rest->size > 0);
    return line;
}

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

void buffer_append_format(Buffer *buffer, const char *format, ...) {
    AUTO_FREE char *text = TEXT_FORMATTED(format);
    buffer_append(buffer, text, strlen(text));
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

const uint8_t *reader_take(Reader *reader, size_t size) {
    reader->failed |= size > reader->rest.size;
    if (reader->failed)
        return NULL;
    const uint8_t *data = reader->rest.data;
    reader->rest = bytes_skip(reader->rest, size);
    return data;
}

void reader_copy(Reader *reader, void *out, size_t size) {
    const uint8_t *data = reader_take(reader, size);
    if (data)
        memcpy(out, data, size);
    else
        memset(out, 0, size);
}

const char *reader_text(Reader *reader) {
    uint32_t size = READER_GET(reader, uint32_t);
    const char *text = size ? (const char *)reader_take(reader, size) : NULL;
    if (text && (text[size - 1] || !text_is_utf8(text, size - 1)))
        reader->failed = true;
    return reader->failed ? NULL : text;
}
