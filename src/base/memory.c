#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static void *or_abort(void *memory) {
    if (!memory) {
        fputs("out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *memory_allocate(size_t count, size_t size) {
    return or_abort(calloc(count ? count : 1, size));
}

void *memory_resize(void *memory, size_t count, size_t size) {
    return or_abort(reallocarray(memory, count ? count : 1, size));
}

void *memory_copy(const void *memory, size_t count, size_t size) {
    void *copy = memory_resize(NULL, count, size);
    return count ? memcpy(copy, memory, count * size) : copy;
}

void *memory_try(size_t count, size_t size, Error *error) {
    void *memory = reallocarray(NULL, count ? count : 1, size);
    if (!memory)
        error_format(error, STATUS_UNAVAILABLE, "no memory is free for %.0f MB of work; try later",
                     (double)count * (double)size / 1e6);
    return memory;
}

void *memory_grow(void *memory, size_t count, size_t size) {
    /* The capacity is the next power of two, so it need not be stored. */
    if (!(count & (count - 1)))
        memory = memory_resize(memory, count ? 2 * count : 1, size);
    memset((char *)memory + count * size, 0, size);
    return memory;
}

void memory_release(void *address_of_pointer) {
    void *pointer;
    memcpy(&pointer, address_of_pointer, sizeof pointer);
    free(pointer);
}
