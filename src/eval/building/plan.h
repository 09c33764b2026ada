/* The simulated building's floor plan: five rooms like those of IDOL2, and what stands in them.
 * Metres; x runs east, y north and z up. */
#pragma once

#include "eval/building/furniture.h"

#define CEILING_HEIGHT 2.6F

typedef enum {
    WEST,
    EAST,
    SOUTH,
    NORTH,
} Wall;

typedef enum {
    ALWAYS,
    BEFORE,    /* until the changes of six months later */
    AFTER,     /* from then on */
    SOMETIMES, /* on some days */
    IN_SUN,
    AT_NIGHT,
} Presence;

typedef struct {
    const Furniture *furniture; /* NULL ends a list */
    Wall wall;                  /* that its back is turned to */
    float along, out;           /* its x or y along that wall, and its distance from it */
    unsigned colour;
    Presence presence;
} Placement;

/* An opening in a wall, from one x or y to another. A room's are in rising order. */
typedef struct {
    Wall wall;
    float from, to;
} Doorway;

typedef struct {
    const char *name;
    float low[2], high[2];
    Pattern floor;
    unsigned floor_colour, paint[2]; /* the walls' paint, before and after */
    Doorway doorways[4];             /* up to the first that has no width */
    const Placement *placements;
} Room;

enum {
    ROOM_COUNT = 5
};

extern const Room rooms[ROOM_COUNT];

/* The index of the room that holds the point, or -1. */
int plan_room_at(double x, double y);
