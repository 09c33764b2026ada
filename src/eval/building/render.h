/* Casts rays through a lit scene. */
#pragma once

#include "base/pose.h"
#include "eval/building/scene.h"

typedef struct {
    Pose pose;
    float height; /* of the camera, in metres */
    float tilt;   /* upwards, in radians; small */
} Viewpoint;

/* Sets out[y * width + x] to the light that reaches each pixel. */
void render_view(const Scene *scene, const Textures *textures, Viewpoint viewpoint, int width,
                 int height, Colour *out);
