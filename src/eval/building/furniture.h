/* The kinds of things that stand in the rooms, each a few boxes. */
#pragma once

#include "eval/building/pattern.h"

enum {
    OWN_COLOUR = 0 /* a part in the colour that the plan gives its piece */
};

/* Metres, for a piece with its back to a wall: along that wall from the piece's middle, out from
 * the wall, and up from the floor. */
typedef struct {
    float along[2], out[2], up[2];
    Pattern pattern;
    unsigned colour;
} Part;

typedef struct {
    float loose;   /* how far it moves from day to day */
    int clutter;   /* how many things lie on its first part */
    Part parts[9]; /* up to the first that has no height */
} Furniture;

extern const Furniture armchair, bin, blinds, bookcase, cabinet, cartons, chair, coats, counter,
    cupboard, curtains, desk, door, fridge, lamp, monitor, noticeboard, painting, person, plant,
    printer, rug, sofa, table, whiteboard, window;
