/* Only rows can be blended at full vector width, so columns are blended as the rows of a
 * transposed plane. Reading rows from the bottom up then gives both flips for nothing. */
#include "image/plane.h"

#include "image/image.h"

#include <string.h>
#include <sys/param.h>

Status scratch_reserve(Scratch *scratch, size_t size, Error *error) {
    if (scratch->capacity < size + IMAGE_SLACK) {
        scratch_trim(scratch, 0);
        scratch->data = memory_try(size + IMAGE_SLACK, 1, error);
        if (!scratch->data)
            return STATUS_UNAVAILABLE;
        scratch->capacity = size + IMAGE_SLACK;
    }
    memset(scratch->data + size, 0, IMAGE_SLACK);
    return STATUS_OK;
}

void scratch_trim(Scratch *scratch, size_t keep) {
    if (scratch->capacity > keep) {
        free(scratch->data);
        *scratch = (Scratch){0};
    }
}

/* Row `row` of `to` covers from row * from to (row + 1) * from, where a source row is `to` high.
 * Rounding the running share, not each weight, makes the weights sum to BLEND_ONE. */
static void weigh_area(int row, int from, int to, Blend *blend) {
    int start = row * from, end = start + from, given = 0;
    blend->count = 0;
    if (from == to) {
        blend->taps[blend->count++] = (Tap){row, BLEND_ONE};
        return;
    }
    for (int source = start / to; given < BLEND_ONE; source++) {
        int covered = MIN((source + 1) * to, end) - start;
        int share = (covered * BLEND_ONE + from / 2) / from;
        if (share > given)
            blend->taps[blend->count++] = (Tap){source, share - given};
        given = share;
    }
}

/* Pixel centres are aligned, and the edge rows are repeated. */
static void weigh_linear(int row, int from, int to, Blend *blend) {
    int64_t centre = (((2 * (int64_t)row + 1) * from - to) * BLEND_ONE + to) / (2 * to);
    int position = (int)MIN(MAX(centre, 0), (from - 1) * BLEND_ONE);
    int source = position / BLEND_ONE, next = position % BLEND_ONE;
    blend->taps[0] = (Tap){source, BLEND_ONE - next};
    blend->taps[1] = (Tap){source + 1, next};
    blend->count = next ? 2 : 1;
}

static Plane resize_rows(const ImageLoops *loops, Plane from, bool flip, int height, uint8_t *to) {
    if (flip) {
        from.data += (from.height - 1) * from.stride;
        from.stride = -from.stride;
    }
    Blend blend;
    for (int row = 0; row < height; row++) {
        (height <= from.height ? weigh_area : weigh_linear)(row, from.height, height, &blend);
        loops->blend(&from, &blend, to + (size_t)row * from.width);
    }
    return (Plane){to, from.width, height, from.width};
}

static Plane transpose(const ImageLoops *loops, Plane from, uint8_t *to) {
    loops->transpose(&from, to);
    return (Plane){to, from.height, from.width, from.height};
}

Status plane_resize(Resizer *resizer, Plane from, Orientation orientation, int width, int height,
                    uint8_t *to, Error *error) {
    const ImageLoops *loops = resizer->loops;
    Scratch *a = &resizer->scratch[0], *b = &resizer->scratch[1];
    if (orientation.transpose) {
        TRY(scratch_reserve(b, (size_t)from.width * from.height, error));
        from = transpose(loops, from, b->data);
    }
    bool flipped = orientation.flip_across || orientation.flip_down;
    if (from.width == 2 * width && from.height == 2 * height && !flipped) {
        loops->halve(&from, to);
        return STATUS_OK;
    }
    if (from.width == width && !orientation.flip_across) {
        resize_rows(loops, from, orientation.flip_down, height, to);
        return STATUS_OK;
    }
    TRY(scratch_reserve(a, (size_t)MAX(from.width, width) * height, error));
    from = resize_rows(loops, from, orientation.flip_down, height, a->data);
    TRY(scratch_reserve(b, (size_t)from.width * height, error));
    from = transpose(loops, from, b->data);
    transpose(loops, resize_rows(loops, from, orientation.flip_across, width, a->data), to);
    return STATUS_OK;
}
