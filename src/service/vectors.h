/* The frames that the current version compares with, and where they came from. */
#pragma once

#include "service/service.h"

typedef struct {
    Provenance frame;
    const char *place;
    double weight;
} Vector;

/* In order of id. A place that the model does not know matches nothing. */
void vectors_list(Environment *environment, const Match *match, Page page, Arena *arena,
                  Vector **out, size_t *count);
Status vectors_get(Environment *environment, FrameId id, Arena *arena, Vector *out, Error *error);

/* Appends the JPEG of any frame that is still stored, whether a vector or kept for review. */
Status vectors_thumbnail(Environment *environment, FrameId id, Buffer *out, Error *error);

typedef struct {
    int64_t batch, vectors;
} Origin;

/* How many vectors each batch has left, in order of batch. */
void vectors_origins(Environment *environment, Arena *arena, Origin **out, size_t *count);
