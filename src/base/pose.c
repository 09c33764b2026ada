#include "base/pose.h"

#include <math.h>

double polygon_depth(const Point *corners, size_t count, Point point) {
    bool inside = false;
    double nearest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        Point a = corners[i], b = corners[(i + 1) % count];
        Point edge = {b.x - a.x, b.y - a.y}, to = {point.x - a.x, point.y - a.y};
        if ((a.y > point.y) != (b.y > point.y) && to.x < edge.x * to.y / edge.y)
            inside = !inside;
        /* fmax() turns the NaN of an edge with no length into 0. */
        double along = (to.x * edge.x + to.y * edge.y) / (edge.x * edge.x + edge.y * edge.y);
        along = fmin(fmax(along, 0), 1);
        nearest = fmin(nearest, hypot(to.x - along * edge.x, to.y - along * edge.y));
    }
    return inside ? nearest : -nearest;
}
