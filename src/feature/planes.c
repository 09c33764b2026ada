#include "feature/planes.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_RADIUS = 48, /* 3 sqrt(PLANE_MOST_VARIANCE) */
    LINE = 16,        /* floats in a cache line */
};

/* What a plane was made from, and how: a channel's bytes and the halvings, or another plane, the
 * variance and the rows. */
typedef struct {
    const void *source;
    double amount;
    int first, end;
} Origin;

typedef struct {
    Plane plane;
    Origin origin;
    float *memory;
    size_t capacity;
} Slot;

struct Planes {
    const Filters *filters;
    const Image *image;
    Slot **slots;
    size_t slot_count, used;
};

Planes *planes_create(const Filters *filters) {
    Planes *planes = NEW(Planes, 1);
    planes->filters = filters;
    return planes;
}

void planes_free(Planes *planes) {
    if (!planes)
        return;
    for (size_t i = 0; i < planes->slot_count; i++) {
        free(planes->slots[i]->memory);
        free(planes->slots[i]);
    }
    free(planes->slots);
    free(planes);
}

void planes_begin(Planes *planes, const Image *image) {
    planes->image = image;
    planes->used = 0;
}

static Plane *take_slot(Planes *planes, Origin origin, int width, int height) {
    if (planes->used == planes->slot_count)
        *APPEND(planes->slots, planes->slot_count) = NEW(Slot, 1);
    Slot *slot = planes->slots[planes->used++];
    ptrdiff_t stride = (width + FILTER_BLOCK - 1) / FILTER_BLOCK * FILTER_BLOCK + LINE;
    size_t size = (size_t)stride * (height + 2) + 2 * LINE + FILTER_BLOCK;
    if (size > slot->capacity) {
        free(slot->memory);
        slot->memory = NEW(float, size);
        slot->capacity = size;
    }
    float *aligned = slot->memory + 2 * LINE - (uintptr_t)slot->memory / sizeof(float) % LINE;
    slot->plane = (Plane){aligned + stride, width, height, stride};
    slot->origin = origin;
    return &slot->plane;
}

Plane *planes_add(Planes *planes, int width, int height) {
    return take_slot(planes, (Origin){0}, width, height);
}

static const Plane *find(const Planes *planes, Origin origin) {
    for (size_t i = 0; i < planes->used; i++) {
        const Slot *slot = planes->slots[i];
        if (slot->origin.source == origin.source && slot->origin.amount == origin.amount &&
            slot->origin.first == origin.first && slot->origin.end == origin.end)
            return &slot->plane;
    }
    return NULL;
}

static int halved(int side, int halvings) {
    return side >> halvings ? side >> halvings : 1;
}

/* One channel as the picture has it. */
typedef struct {
    const uint8_t *bytes;
    int width, height;
} Samples;

/* Computes one row from the picture's bytes, so that no larger plane need pass through the cache.
 * `scratch` has two rows for each halving. */
static void channel_row(const Filters *filters, const Samples *samples, int halvings, int y,
                        const Plane *scratch, float *out) {
    if (!halvings) {
        filters->widen(out, samples->bytes + (size_t)y * samples->width, samples->width);
        return;
    }
    float *upper = plane_row(scratch, 2 * halvings - 2), *lower = upper + scratch->stride;
    bool one_row = halved(samples->height, halvings - 1) == 1;
    channel_row(filters, samples, halvings - 1, 2 * y, scratch, upper);
    channel_row(filters, samples, halvings - 1, 2 * y + !one_row, scratch, lower);
    if (halved(samples->width, halvings - 1) == 1) {
        upper[1] = upper[0];
        lower[1] = lower[0];
    }
    filters->halve(out, upper, lower, halved(samples->width, halvings));
}

static Samples samples_of(const Image *image, Channel channel) {
    if (channel == CHANNEL_LUMA)
        return (Samples){image->luma, image->width, image->height};
    return (Samples){image->rgb[channel], image->colour_width, image->colour_height};
}

const Plane *planes_channel(Planes *planes, Channel channel, int halvings) {
    Samples samples = samples_of(planes->image, channel);
    Origin origin = {samples.bytes, halvings, 0, 0};
    const Plane *known = find(planes, origin);
    if (known)
        return known;
    Plane *plane = take_slot(planes, origin, halved(samples.width, halvings),
                             halved(samples.height, halvings));
    const Plane *scratch = planes_add(planes, samples.width, 2 * halvings);
    for (int y = 0; y < plane->height; y++)
        channel_row(planes->filters, &samples, halvings, y, scratch, plane_row(plane, y));
    return plane;
}

/* exp(-x) for x >= 0. The last bits of libm's exp() depend on the processor; these do not. */
static double decay(double x) {
    double term = 1, sum = 1;
    for (int n = 1; term > sum * 0x1p-56; n++) {
        term *= x / n;
        sum += term;
    }
    return 1 / sum;
}

/* Fills the centre tap and those to one side of it, and returns the radius. */
static int gaussian_taps(double variance, float taps[MOST_RADIUS + 1]) {
    int radius = (int)ceil(3 * sqrt(variance));
    double heights[MOST_RADIUS + 1] = {1}, total = 1;
    for (int k = 1; k <= radius; k++) {
        heights[k] = decay(k * k / (2 * variance));
        total += 2 * heights[k];
    }
    for (int k = 0; k <= radius; k++)
        taps[k] = (float)(heights[k] / total);
    return radius;
}

static int mirror(int index, int size) {
    if (size == 1)
        return 0;
    while (index < 0 || index >= size)
        index = index < 0 ? -index : 2 * (size - 1) - index;
    return index;
}

static void mirror_ends(float *row, int width, int margin) {
    /* In a row narrower than the margin this mirrors what it has already mirrored, as it should. */
    float *last = row + width - 1;
    for (int k = 1; k <= margin; k++) {
        row[-k] = width > 1 ? row[k] : *row;
        last[k] = width > 1 ? last[-k] : *row;
    }
}

static void smooth_rows(Planes *planes, const Plane *source, double variance, int first, int end,
                        const Plane *out) {
    int width = source->width, height = source->height;
    float taps[MOST_RADIUS + 1];
    int radius = gaussian_taps(variance, taps);

    /* A row is smoothed downwards into `line`, then along it. */
    float *line = planes_add(planes, width + 2 * FILTER_BLOCK, 1)->pixels + FILTER_BLOCK;
    const float *shifts[2 * MOST_RADIUS + 1];
    AUTO_FREE const float **rows = NEW(const float *, height + 2 * radius);
    for (int k = -radius; k <= radius; k++)
        shifts[radius + k] = line + k;
    for (int y = -radius; y < height + radius; y++)
        rows[radius + y] = plane_row(source, mirror(y, height));
    for (int y = first; y < end; y++) {
        planes->filters->convolve(line, rows + radius + y, taps, radius, width);
        mirror_ends(line, width, radius);
        planes->filters->convolve(plane_row(out, y), shifts + radius, taps, radius, width);
        mirror_ends(plane_row(out, y), width, 1);
    }
}

static void mirror_row(const Plane *plane, int y) {
    memcpy(plane_row(plane, y) - 1, plane_row(plane, mirror(y, plane->height)) - 1,
           (plane->width + 2) * sizeof(float));
}

const Plane *planes_smooth_rows(Planes *planes, const Plane *source, double variance, int first,
                                int end) {
    Origin origin = {source, variance, first, end};
    const Plane *known = find(planes, origin);
    if (known)
        return known;
    const Plane *plane = take_slot(planes, origin, source->width, source->height);
    smooth_rows(planes, source, variance, MAX(first - 1, 0), MIN(end + 1, source->height), plane);
    mirror_row(plane, -1);
    mirror_row(plane, plane->height);
    return plane;
}

const Plane *planes_smooth(Planes *planes, const Plane *source, double variance) {
    return planes_smooth_rows(planes, source, variance, 0, source->height);
}
