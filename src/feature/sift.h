/* Local features of a picture. */
#pragma once

#include "feature/metric_loops.h"
#include "image/image.h"

enum {
    /* Features are rounded to bytes at this norm, so that their distances fit 15 bits. */
    SIFT_NORM = 120,
    SIFT_MAX_SQUARE = INT16_MAX / 2,
};

/* Appends SIFT_LENGTH bytes for each of the `most` strongest features, or all if fewer. */
void sift_detect(const Image *image, int most, Buffer *out);

void sift_make_columns(Bytes descriptor, FeatureColumns *columns);
