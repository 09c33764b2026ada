/* For fuzzing readers that take a path. */
#pragma once

#include "fuzz.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* A file in memory. The caller closes `descriptor`. */
typedef struct {
    int descriptor;
    char path[32];
} Scratch;

static inline Scratch scratch_create(const uint8_t *data, size_t size) {
    Scratch file = {.descriptor = memfd_create("input", MFD_CLOEXEC)};
    if (write(file.descriptor, data, size) != (ssize_t)size)
        abort();
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}
