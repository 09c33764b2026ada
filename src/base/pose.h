/* Where a robot stood, and areas of its map. Metres and radians. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    bool known;
    double x, y, theta;
} Pose;

typedef struct {
    double x, y;
} Point;

/* How far `point` is from the polygon's outline: positive inside, negative outside. */
double polygon_depth(const Point *corners, size_t count, Point point);
