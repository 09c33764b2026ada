/* Planes of 8-bit samples, and bringing them upright and to another size. */
#pragma once

#include "base/error.h"
#include "image/loops.h"

#include <stdbool.h>

/* Memory that is reused, and whose contents do not survive growing. Zeroed, it is empty. */
typedef struct {
    uint8_t *data;
    size_t capacity;
} Scratch;

/* Makes room for `size` bytes and IMAGE_SLACK more. */
Status scratch_reserve(Scratch *scratch, size_t size, Error *error);
/* Frees the memory if there is more than `keep` bytes of it. */
void scratch_trim(Scratch *scratch, size_t keep);

/* How to turn stored pixels upright: first the transposition, then the flips. */
typedef struct {
    bool transpose, flip_across, flip_down;
} Orientation;

typedef struct {
    const ImageLoops *loops;
    Scratch scratch[2];
} Resizer;

/* Writes `from`, upright, as width x height samples in packed rows. Shrinking averages areas, and
 * enlarging interpolates linearly. An orientation changes no bit of the upright result. */
Status plane_resize(Resizer *resizer, Plane from, Orientation orientation, int width, int height,
                    uint8_t *to, Error *error);
