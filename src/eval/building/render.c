/* Boxes stand upright and so does the camera, so all the pixels of a column share one ray on the
 * floor plan. Each box that this ray crosses covers a run of rows with its side, and another with
 * its top or underside. The nearest wins each row, and only the winners are shaded. */
#include "eval/building/render.h"

#include <math.h>

#define FOCAL_LENGTH 0.8F /* in picture widths: 64 degrees across */
#define NEAREST 0.02F
#define FARTHEST 100.0F

typedef struct {
    const Box *box;
    float enter, leave; /* depths */
    int side;           /* by which the ray enters */
} Crossing;

typedef struct {
    const Box *box;
    int side;
    float depth;
} Hit;

typedef struct {
    float eye[3], ray[2], inverse_ray[2]; /* the ray goes one metre deeper */
    float focal, horizon;                 /* in pixels */
    int height;
    Hit *hits; /* for each row */
} Column;

static inline bool cross(const Column *column, const Box *box, Crossing *out) {
    *out = (Crossing){box, -FARTHEST, FARTHEST, 0};
    for (int axis = 0; axis < 2; axis++) {
        bool back = column->inverse_ray[axis] < 0;
        float near =
            ((back ? box->high : box->low)[axis] - column->eye[axis]) * column->inverse_ray[axis];
        float far =
            ((back ? box->low : box->high)[axis] - column->eye[axis]) * column->inverse_ray[axis];
        out->side = near > out->enter ? 2 * axis + back : out->side;
        out->enter = near > out->enter ? near : out->enter;
        out->leave = far < out->leave ? far : out->leave;
    }
    return out->enter < out->leave && out->leave > NEAREST;
}

/* The first row below where height `z` is seen at `depth`. */
static int row_below(const Column *column, float z, float depth) {
    float row = column->horizon - (z - column->eye[2]) * column->focal / depth;
    return row < 0 ? 0 : row >= column->height ? column->height : (int)(row + 0.5F);
}

static void offer(Column *column, int row, Hit hit) {
    if (hit.depth < column->hits[row].depth && hit.depth > 0)
        column->hits[row] = hit;
}

static void cover(Column *column, const Crossing *crossing) {
    const Box *box = crossing->box;
    float enter = crossing->enter > NEAREST ? crossing->enter : NEAREST;
    if (crossing->enter > NEAREST)
        for (int row = row_below(column, box->high[2], enter),
                 end = row_below(column, box->low[2], enter);
             row < end; row++)
            offer(column, row, (Hit){box, crossing->side, enter});

    bool top = box->high[2] < column->eye[2];
    if (!top && box->low[2] <= column->eye[2])
        return;
    float z = top ? box->high[2] : box->low[2], scale = (column->eye[2] - z) * column->focal;
    int near = row_below(column, z, enter), far = row_below(column, z, crossing->leave);
    for (int row = top ? far : near; row < (top ? near : far); row++)
        offer(column, row, (Hit){box, 4 + top, scale / (row + 0.5F - column->horizon)});
}

static void find_hits(Column *column, const Scene *scene, Crossing *crossings) {
    size_t count = 0;
    float wall = FARTHEST;
    for (int room = 0; room < ROOM_COUNT; room++) {
        const Box *floor = &scene->boxes[scene->first[room]],
                  *end = &scene->boxes[scene->first[room + 1]];
        if (!cross(column, floor, &crossings[count]) || crossings[count].enter > wall)
            continue;
        for (const Box *box = floor; box < end; box++) {
            Crossing *crossing = &crossings[count];
            if (!cross(column, box, crossing) || crossing->enter > wall)
                continue;
            count++;
            if (box->low[2] <= 0 && box->high[2] >= CEILING_HEIGHT)
                wall = crossing->enter;
        }
    }
    for (int row = 0; row < column->height; row++)
        column->hits[row] = (Hit){.depth = FARTHEST};
    for (size_t i = 0; i < count; i++)
        if (crossings[i].enter <= wall)
            cover(column, &crossings[i]);
}

/* A line of samples along v, lying `across` of the way from the grid's column `left` to `right`. */
typedef struct {
    const Colour *left, *right;
    float across, per_metre;
    int stride, rows;
} Strip;

/* `u` is metres from the face's corner, and `footprint` the metres that a pixel spans. */
static inline Strip texture_strip(const Texture *texture, float u, float footprint) {
    int texels = (int)(footprint * texture->texels_per_metre * 1.5F) | 1;
    int level = texels >= PATTERN_SIDE ? PATTERN_LEVELS - 1 : 31 - __builtin_clz(texels);
    int side = PATTERN_SIDE >> level;
    float per_metre = texture->texels_per_metre * side / PATTERN_SIDE,
          x = u * per_metre + side - 0.5F;
    const Colour *first = texture->levels[level];
    return (Strip){first + ((int)x & (side - 1)),
                   first + (((int)x + 1) & (side - 1)),
                   x - (int)x,
                   per_metre,
                   side,
                   side};
}

/* The cell that `position` is in, of a grid with `count` points. */
static inline int cell(float position, int count) {
    int index = position;
    return index < 0 ? 0 : index > count - 2 ? count - 2 : index;
}

static inline Strip light_strip(const Face *face, float u) {
    float x = u * face->per_metre[0];
    int left = cell(x, face->count[0]);
    return (Strip){face->samples + left, face->samples + left + 1, x - left,
                   face->per_metre[1],   face->count[0],           face->count[1]};
}

static inline Colour strip_at(const Strip *strip, int below, int above, float up) {
    int low = below * strip->stride, high = above * strip->stride;
    return colour_blend(strip->left[low], strip->right[low], strip->left[high], strip->right[high],
                        strip->across, up);
}

static inline Colour shade(const Strip *texture, const Strip *light, float v) {
    float y = v * texture->per_metre + texture->rows - 0.5F, light_y = v * light->per_metre;
    int texel = y, mask = texture->rows - 1, sample = cell(light_y, light->rows);
    return strip_at(texture, texel & mask, (texel + 1) & mask, y - texel) *
           strip_at(light, sample, sample + 1, light_y - sample);
}

/* Shades the pixel at `row` and, on an upright face, where only v changes, the rest of its run.
 * Returns the next row. */
static int shade_run(const Column *column, const Textures *textures, int row, Colour *out,
                     int stride) {
    const Hit *hit = &column->hits[row];
    const Box *box = hit->box;
    if (!box) {
        out[row * stride] = (Colour){0};
        return row + 1;
    }
    const float pixel = hit->depth / column->focal;
    const float ray[3] = {column->ray[0], column->ray[1],
                          (column->horizon - row - 0.5F) / column->focal};
    int axis = hit->side / 2, across = face_axis(axis, 0), up = face_axis(axis, 1);
    float u = column->eye[across] + ray[across] * hit->depth - box->low[across];
    float v = column->eye[up] + ray[up] * hit->depth - box->low[up];
    float footprint = pixel / sqrtf(fabsf(ray[axis]) + 0.01F);
    Strip texture = texture_strip(&textures->of[box->pattern], u + box->shift, footprint);
    Strip light = light_strip(&box->faces[hit->side], u);
    do {
        out[row++ * stride] = shade(&texture, &light, v);
        v -= pixel;
    } while (axis < 2 && row < column->height && column->hits[row].box == box &&
             column->hits[row].side == hit->side);
    return row;
}

void render_view(const Scene *scene, const Textures *textures, Viewpoint viewpoint, int width,
                 int height, Colour *out) {
    AUTO_FREE Crossing *crossings = NEW(Crossing, scene->count + 1);
    AUTO_FREE Hit *hits = NEW(Hit, height);
    float focal = FOCAL_LENGTH * width;
    float east = cos(viewpoint.pose.theta), north = sin(viewpoint.pose.theta);
    for (int x = 0; x < width; x++) {
        float right = (x + 0.5F - width / 2.0F) / focal;
        Column column = {
            .eye = {viewpoint.pose.x, viewpoint.pose.y, viewpoint.height},
            .ray = {east + right * north, north - right * east},
            .focal = focal,
            .horizon = height / 2.0F + viewpoint.tilt * focal,
            .height = height,
            .hits = hits,
        };
        for (int axis = 0; axis < 2; axis++)
            column.inverse_ray[axis] = 1 / column.ray[axis];
        find_hits(&column, scene, crossings);
        for (int row = 0; row < height;)
            row = shade_run(&column, textures, row, out + x, width);
    }
}
