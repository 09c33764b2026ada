#include "feature/copies.h"

#include <string.h>

Status copies_create(const Recipe *recipe, int cue, const Bytes *descriptors, size_t count,
                     void **index, Error *error) {
    (void)cue;
    size_t bytes = sizeof(Copies) + count * sizeof *descriptors;
    for (size_t i = 0; i < count; i++)
        bytes += descriptors[i].size;
    Copies *copies = memory_try(bytes, 1, error);
    if (!copies)
        return STATUS_UNAVAILABLE;
    *copies = (Copies){recipe, count, bytes};
    uint8_t *next = (uint8_t *)(copies->descriptors + count);
    for (size_t i = 0; i < count; i++) {
        copies->descriptors[i] = (Bytes){next, descriptors[i].size};
        next = mempcpy(next, descriptors[i].data, descriptors[i].size);
    }
    *index = copies;
    return STATUS_OK;
}

size_t copies_bytes(const void *index) {
    return ((const Copies *)index)->bytes;
}
