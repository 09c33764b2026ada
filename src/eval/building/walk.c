/* Waypoints are moved at random, and their corners cut until the path is smooth (Chaikin, 1974).
 * The robot slows down to turn, and looks a little to either side of where it is going. */
#include "eval/building/walk.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>

#define METRES_PER_RADIAN 0.55 /* a turn takes as long as driving this far */
#define SWAY 0.16              /* radians, for each of two slow waves */

enum {
    CORNER_CUTS = 4
};

/* x, y, and how far each may be moved. */
static const double waypoints[][3] = {
    {3.6, 1.5, 0.3},    {2.7, 2.2, 0.3},   {1.6, 1.9, 0.3},   {1.6, 0.5, 0.3},   {2.7, 0.3, 0.3},
    {3.7, 1, 0.2},      {4.7, 1.1, 0.25},  {6.4, 1, 0.3},     {7.5, 1.3, 0.1},   {7.5, 2.9, 0.1},
    {8.5, 3.6, 0.3},    {8.4, 4.6, 0.25},  {7.3, 4.7, 0.3},   {7.1, 3.7, 0.25},  {7.5, 2.8, 0.1},
    {7.5, 1.3, 0.1},    {8.8, 1, 0.25},    {11.5, 1, 0.3},    {12.8, 1.2, 0.1},  {12.8, 2.9, 0.1},
    {13.9, 3.6, 0.3},   {13.6, 4.7, 0.3},  {12.1, 4.7, 0.3},  {11.8, 3.6, 0.3},  {12.8, 3, 0.1},
    {12.8, 1.3, 0.1},   {13.9, 1.2, 0.25}, {15.6, 1.3, 0.25}, {16.55, 1, 0.1},   {16.55, -0.8, 0.1},
    {16.6, -3, 0.3},    {18, -3.3, 0.25},  {19, -2.9, 0.25},  {18.9, -1.6, 0.3}, {17.5, -1.5, 0.3},
    {16.55, -0.9, 0.1}, {16.55, 0.9, 0.1}, {17.8, 1.2, 0.25}, {19.6, 1.2, 0.3},
};

/* Doubles the points, in place, and keeps both ends. */
static void cut_corners(Point *points, size_t count) {
    points[2 * count - 1] = points[count - 1];
    for (size_t i = count - 1; i > 0; i--) {
        Point a = points[i - 1], b = points[i];
        points[2 * i] = (Point){(a.x + 3 * b.x) / 4, (a.y + 3 * b.y) / 4};
        points[2 * i - 1] = (Point){(3 * a.x + b.x) / 4, (3 * a.y + b.y) / 4};
    }
}

typedef struct {
    double x, y, heading, time; /* the heading is not wrapped, so that it can be interpolated */
} Mark;

static Mark *mark_path(Random *random, size_t *mark_count) {
    size_t count = COUNT_OF(waypoints);
    AUTO_FREE Point *points = NEW(Point, count << CORNER_CUTS);
    for (size_t i = 0; i < count; i++) {
        const double *waypoint = waypoints[i];
        points[i].x = waypoint[0] + random_between(random, -waypoint[2], waypoint[2]);
        points[i].y = waypoint[1] + random_between(random, -waypoint[2], waypoint[2]);
    }
    for (int cut = 0; cut < CORNER_CUTS; cut++, count *= 2)
        cut_corners(points, count);

    Mark *marks = NEW(Mark, *mark_count = count - 1);
    for (size_t i = 0; i + 1 < count; i++) {
        Point here = points[i], next = points[i + 1];
        marks[i] = (Mark){here.x, here.y, atan2(next.y - here.y, next.x - here.x), 0};
        if (!i)
            continue;
        const Mark *last = &marks[i - 1];
        double turn = remainder(marks[i].heading - last->heading, 2 * M_PI);
        marks[i].heading = last->heading + turn;
        marks[i].time =
            last->time + hypot(here.x - last->x, here.y - last->y) + METRES_PER_RADIAN * fabs(turn);
    }
    return marks;
}

Pose *walk_create(uint64_t seed, size_t count) {
    Random random = {seed};
    size_t mark_count;
    AUTO_FREE Mark *marks = mark_path(&random, &mark_count);
    double slow = random_between(&random, 0, 2 * M_PI),
           quick = random_between(&random, 0, 2 * M_PI);
    double start = random_between(&random, 0, 0.99);

    Pose *poses = NEW(Pose, count);
    const Mark *mark = marks;
    for (size_t i = 0; i < count; i++) {
        double time = marks[mark_count - 1].time * (i + start) / count;
        while (mark[1].time < time)
            mark++;
        double share = (time - mark->time) / (mark[1].time - mark->time);
        double heading = mark->heading + share * (mark[1].heading - mark->heading);
        heading += SWAY * (sin(time * 0.45 + slow) + sin(time * 1.1 + quick));
        poses[i] = (Pose){true, mark->x + share * (mark[1].x - mark->x),
                          mark->y + share * (mark[1].y - mark->y), remainder(heading, 2 * M_PI)};
    }
    return poses;
}
