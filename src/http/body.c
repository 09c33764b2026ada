#include "http/body.h"

#include "store/folder.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

/* Above any photograph, so that predictions need no disk. */
enum {
    MAX_IN_MEMORY = 32 << 20
};

static Status write_spool(Body *body, const uint8_t *data, size_t size, Error *error) {
    while (size) {
        ssize_t written = write(body->file, data, size);
        if (written < 0)
            return folder_failure("write", "the request's body to the data folder", error);
        data += written;
        size -= written;
    }
    return STATUS_OK;
}

static Status grow_spool(Body *body, size_t capacity, Error *error) {
    size_t paid = body->spooled ? body->capacity : 0;
    TRY(ticket_reserve(body->ticket, RESOURCE_SPOOL, capacity - paid, error));
    if (body->spooled)
        return STATUS_OK;
    TRY(service_spool(body->service, &body->file, error));
    body->spooled = true;
    AUTO_FREE uint8_t *so_far = TAKE(body->data);
    return write_spool(body, so_far, body->size, error);
}

static Status grow_memory(Body *body, size_t capacity, Error *error) {
    TRY(ticket_reserve(body->ticket, RESOURCE_MEMORY, capacity - body->capacity, error));
    uint8_t *larger = memory_try(capacity, 1, error);
    if (!larger)
        return error->status;
    if (body->size)
        memcpy(larger, body->data, body->size);
    free(body->data);
    body->data = larger;
    return STATUS_OK;
}

Status body_expect(Body *body, size_t length, Error *error) {
    if (length > body->limit)
        return error_set(error, STATUS_TOO_LARGE,
                         "the body is larger than the limit of %zu MB for this call; %s",
                         body->limit >> 20, body->remedy);
    if (length <= body->capacity)
        return STATUS_OK;
    TRY((length > MAX_IN_MEMORY ? grow_spool : grow_memory)(body, length, error));
    body->capacity = length;
    return STATUS_OK;
}

Status body_append(Body *body, const void *data, size_t size, Error *error) {
    size_t needed = body->size + size;
    if (needed > body->capacity) {
        /* It is chunked. Memory doubles, so that it is seldom copied; a file just grows. */
        size_t ample = MIN(2 * needed, MIN(body->limit, (size_t)MAX_IN_MEMORY));
        TRY(body_expect(body, MAX(needed, ample), error));
    }
    if (body->spooled)
        TRY(write_spool(body, data, size, error));
    else
        memcpy(body->data + body->size, data, size);
    body->size = needed;
    return STATUS_OK;
}

Status body_finish(Body *body, Bytes *out, Error *error) {
    if (body->spooled) {
        void *mapped = mmap(NULL, body->size, PROT_READ, MAP_PRIVATE, body->file, 0);
        if (mapped == MAP_FAILED)
            return error_set(error, STATUS_UNAVAILABLE,
                             "there is no memory to map a body of %zu MB; send less at a time",
                             body->size >> 20);
        body->data = mapped;
    }
    *out = (Bytes){body->data, body->size};
    return STATUS_OK;
}

void body_clear(Body *body) {
    if (!body->spooled)
        free(body->data);
    else if (body->data)
        munmap(body->data, body->size);
    if (body->spooled)
        close(body->file);
    *body = (Body){0};
}
