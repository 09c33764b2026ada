/* The building as it stands on one day: boxes along the axes, and the light on their faces. */
#pragma once

#include "eval/building/plan.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    LIGHTING_CLOUDY,
    LIGHTING_NIGHT,
    LIGHTING_SUNNY,
    LIGHTING_COUNT,
} Lighting;

typedef struct {
    Lighting lighting;
    bool later;    /* six months later */
    uint64_t seed; /* of all that differs from day to day */
} Day;

/* The light that leaves a face, at the points of a grid that spans it. */
typedef struct {
    Colour *samples;
    int count[2];
    float per_metre[2];
} Face;

typedef struct {
    float low[3], high[3];
    Pattern pattern;
    Colour colour;
    float shift;   /* of the pattern, in metres, so that no two bookcases are alike */
    bool shell;    /* a wall, floor or ceiling */
    Face faces[6]; /* for each axis, the low one and then the high one */
} Box;

typedef struct {
    Box *boxes;
    size_t count;
    size_t first[ROOM_COUNT + 1]; /* room i has the boxes from first[i] up to first[i + 1] */
} Scene;

/* The two axes that a face on `axis` spans; on an upright face the second is z. */
static inline int face_axis(int axis, int which) {
    return which ? (axis == 2 ? 1 : 2) : axis == 0;
}

/* Without light. */
Scene *scene_create(Day day);
void scene_free(Scene *scene);
DEFINE_AUTO(Scene, scene_free);

/* Fills every face, with samples about `spacing` metres apart. */
void scene_light(Scene *scene, Day day, float spacing);
