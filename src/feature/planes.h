/* The planes of one picture: its channels, at full size or halved, and their Gaussian smoothings.
 * Each is computed when it is first asked for, so that cues share them. */
#pragma once

#include "feature/filters.h"
#include "image/image.h"

enum {
    PLANE_MOST_VARIANCE = 256
};

/* Each row has room for the loops of filters.h to run over. */
typedef struct {
    float *pixels;
    int width, height;
    ptrdiff_t stride;
} Plane;

static inline float *plane_row(const Plane *plane, int y) {
    return plane->pixels + y * plane->stride;
}

typedef enum {
    CHANNEL_RED,
    CHANNEL_GREEN,
    CHANNEL_BLUE,
    CHANNEL_LUMA,
} Channel;

/* Owns every plane that it gives, until the next planes_begin(). For one thread at a time. */
typedef struct Planes Planes;

Planes *planes_create(const Filters *filters);
void planes_free(Planes *planes);
DEFINE_AUTO(Planes, planes_free);

/* Turns to a new picture, which must outlive the planes made from it. */
void planes_begin(Planes *planes, const Image *image);

/* Each halving averages blocks of 2x2 pixels; a side of one pixel stays so. Colours start at half
 * the size of the luma. */
const Plane *planes_channel(Planes *planes, Channel channel, int halvings);

/* Convolves with a normalised Gaussian of radius ceil(3 sigma), mirroring the plane about its
 * outermost pixels. The result has a mirrored margin of one pixel, for differences. */
const Plane *planes_smooth(Planes *planes, const Plane *source, double variance);

/* The same, for a caller that needs only the rows from `first` to before `end`. */
const Plane *planes_smooth_rows(Planes *planes, const Plane *source, double variance, int first,
                                int end);

/* A plane for the caller to fill. Planes of one width have one stride. */
Plane *planes_add(Planes *planes, int width, int height);
