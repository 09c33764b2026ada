/* Light is worked out once for a day, so that drawing a frame only looks it up. A room is lit by
 * its own windows and lamps, whose light furniture blocks, by the sun, and by an even glow that
 * stands for reflections and fades into corners. */
#include "eval/building/scene.h"

#include "base/random.h"

#include <math.h>

static const struct {
    Colour glow, sky, sun, lamps;
    Colour view; /* how bright the outside looks */
} lightings[LIGHTING_COUNT] = {
    [LIGHTING_CLOUDY] =
        {{0.42, 0.44, 0.47}, {1.3, 1.45, 1.7}, {0}, {0.8, 0.8, 0.74}, {1.7, 1.6, 1.45}},
    [LIGHTING_NIGHT] = {{0.075, 0.058, 0.04}, {0}, {0}, {1.5, 1.17, 0.72}, {0.004, 0.006, 0.014}},
    [LIGHTING_SUNNY] = {{0.36, 0.34, 0.31}, {5, 4.9, 4.6}, {7, 6.2, 4.6}, {0}, {5, 5.5, 6}},
};

typedef struct {
    const Room *room;
    const Box *boxes, *end; /* of that room */
    Colour glow, sky, sun, lamps, view;
    float to_sun[3];
} Lights;

/* Does the ray from `point`, given by its reciprocals, pass through the box? */
static bool crosses(const Box *box, const float point[3], const float inverse_ray[3]) {
    float enter = 0, leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        float a = (box->low[axis] - point[axis]) * inverse_ray[axis];
        float b = (box->high[axis] - point[axis]) * inverse_ray[axis];
        float near = a < b ? a : b, far = a < b ? b : a;
        enter = near > enter ? near : enter;
        leave = far < leave ? far : leave;
    }
    return enter < leave;
}

static bool shines(const Box *box) {
    return box->pattern == PATTERN_VIEW || box->pattern == PATTERN_LAMP;
}

/* The share of the light from `source` that gets to `point` along `ray`. The box after a window
 * is the frame behind it, which blocks nothing. */
static float passing(const Lights *lights, const Box *source, const float point[3],
                     const float ray[3]) {
    const float inverse[3] = {1 / ray[0], 1 / ray[1], 1 / ray[2]};
    if (!crosses(source, point, inverse))
        return 0;
    float share = 1;
    for (const Box *box = lights->boxes; box < lights->end; box++)
        if (!box->shell && !shines(box) && box != source + 1 && crosses(box, point, inverse)) {
            if (box->pattern != PATTERN_SLATS)
                return 0;
            share *= 0.6F;
        }
    return share;
}

/* From a window or lamp, taken as two points, onto a face that looks along `sign` * `axis`. */
static float light_from(const Lights *lights, const Box *source, const float point[3], int axis,
                        float sign) {
    float total = 0;
    for (int half = 0; half < 2; half++) {
        float ray[3], squared = 0;
        for (int i = 0; i < 3; i++) {
            float share = i == 2 ? 0.55F : half ? 0.8F : 0.2F;
            ray[i] = source->low[i] + share * (source->high[i] - source->low[i]) - point[i];
            squared += ray[i] * ray[i];
        }
        float facing = sign * ray[axis] / sqrtf(squared);
        if (facing > 0)
            total += facing / (1 + squared * 0.6F) * passing(lights, source, point, ray);
    }
    return total;
}

static float openness(const Room *room, const float point[3], int axis) {
    float open = 1;
    for (int i = 0; i < 3; i++) {
        float low = i < 2 ? room->low[i] : 0, high = i < 2 ? room->high[i] : CEILING_HEIGHT;
        float gap = fmaxf(0, fminf(point[i] - low, high - point[i]));
        if (i != axis)
            open *= 1 - 0.3F / (1 + 4 * gap);
    }
    return open;
}

static Colour light_at(const Lights *lights, const float point[3], int axis, float sign) {
    static const float shade[3] = {0.88F, 1, 1.1F};
    Colour light = lights->glow * openness(lights->room, point, axis) * shade[axis];
    float sunward = sign * lights->to_sun[axis] / 10;
    for (const Box *box = lights->boxes; box < lights->end; box++) {
        if (!shines(box))
            continue;
        Colour power = box->pattern == PATTERN_LAMP ? lights->lamps : lights->sky;
        if (power[0] > 0)
            light += power * light_from(lights, box, point, axis, sign);
        if (box->pattern == PATTERN_VIEW && lights->sun[0] > 0 && sunward > 0)
            light += lights->sun * sunward * passing(lights, box, point, lights->to_sun);
    }
    return light;
}

static Colour light_leaving(const Lights *lights, const Box *box, const float point[3], int axis,
                            float sign) {
    if (box->pattern == PATTERN_VIEW)
        return lights->view;
    if (box->pattern == PATTERN_LAMP)
        return lights->lamps * 4 + lights->glow;
    Colour behind = box->pattern == PATTERN_SLATS ? lights->view * 0.3F : (Colour){0};
    return box->colour * (light_at(lights, point, axis, sign) + behind);
}

static void light_face(const Lights *lights, Box *box, int side, float spacing) {
    int axis = side / 2, u = face_axis(axis, 0), v = face_axis(axis, 1);
    float sign = side % 2 ? 1 : -1, point[3];
    point[axis] = (side % 2 ? box->high : box->low)[axis] + sign * 0.004F;
    bool hidden = axis == 2 && (point[2] < 0 || point[2] > CEILING_HEIGHT);
    Face *face = &box->faces[side];
    for (int i = 0; i < 2; i++) {
        float length = box->high[i ? v : u] - box->low[i ? v : u];
        face->count[i] = 2 + (hidden ? 0 : (int)(length / spacing));
        face->per_metre[i] = (face->count[i] - 1) / length;
    }
    Colour *sample = face->samples = NEW(Colour, face->count[0] * face->count[1]);
    for (int y = 0; y < face->count[1]; y++)
        for (int x = 0; x < face->count[0]; x++) {
            point[u] = box->low[u] + x / face->per_metre[0];
            point[v] = box->low[v] + y / face->per_metre[1];
            *sample++ = light_leaving(lights, box, point, axis, sign);
        }
}

void scene_light(Scene *scene, Day day, float spacing) {
    Random random = {~day.seed};
    float bearing = random_between(&random, 0.55, 1.05), rise = random_between(&random, 0.35, 0.6);
    for (int i = 0; i < ROOM_COUNT; i++) {
        float daylight = random_between(&random, 0.75, 1.25);
        Lights lights = {
            .room = &rooms[i],
            .boxes = scene->boxes + scene->first[i],
            .end = scene->boxes + scene->first[i + 1],
            .glow = lightings[day.lighting].glow,
            .sky = lightings[day.lighting].sky * daylight,
            .sun = lightings[day.lighting].sun,
            .lamps = lightings[day.lighting].lamps * (float)random_between(&random, 0.7, 1.2),
            .view = lightings[day.lighting].view * daylight,
            .to_sun = {10 * cosf(bearing), 10 * sinf(bearing), 10 * rise},
        };
        for (size_t box = scene->first[i]; box < scene->first[i + 1]; box++)
            for (int side = 0; side < 6; side++)
                light_face(&lights, &scene->boxes[box], side, spacing);
    }
}
