#include "eval/building/scene.h"

#include "base/random.h"

#include <math.h>

#define WALL_THICKNESS 0.06F
#define DOOR_HEIGHT 2.05F

typedef struct {
    Scene *scene;
    const Room *room;
    Day day;
    Random random;
} Builder;

/* Adds a part of the piece that `at` places. */
static Box *add_part(Builder *builder, const Placement *at, Part part) {
    int across = at->wall == SOUTH || at->wall == NORTH;
    float inward = at->wall == WEST || at->wall == SOUTH ? 1 : -1;
    float wall = inward > 0 ? builder->room->low[across] : builder->room->high[across];
    float back = wall + inward * (WALL_THICKNESS + at->out + part.out[0]);
    float front = wall + inward * (WALL_THICKNESS + at->out + part.out[1]);

    Box *box = APPEND(builder->scene->boxes, builder->scene->count);
    box->low[across] = fminf(back, front);
    box->high[across] = fmaxf(back, front);
    box->low[!across] = at->along + part.along[0];
    box->high[!across] = at->along + part.along[1];
    box->low[2] = part.up[0];
    box->high[2] = part.up[1];
    box->pattern = part.pattern;
    box->colour = colour_of(part.colour == OWN_COLOUR ? at->colour : part.colour);
    bool fitted = part.pattern == PATTERN_DOORS || part.pattern == PATTERN_DRAWERS;
    box->shift = fitted ? 0 : fabsf(at->along * 3.7F);
    return box;
}

static void add_shell(Builder *builder, Wall wall, Part part) {
    add_part(builder, &(Placement){.wall = wall}, part)->shell = true;
}

static void add_stretch(Builder *builder, Wall wall, float from, float to, float bottom) {
    unsigned paint = builder->room->paint[builder->day.later];
    add_shell(
        builder, wall,
        (Part){{from, to}, {-WALL_THICKNESS, 0}, {bottom, CEILING_HEIGHT}, PATTERN_PLAIN, paint});
    if (bottom == 0)
        add_shell(builder, wall,
                  (Part){{from, to}, {0, 0.012F}, {0, 0.09F}, PATTERN_PLAIN, 0x8c8a84});
}

static void add_door_frame(Builder *builder, const Doorway *doorway) {
    const float from = doorway->from, to = doorway->to;
    const float pieces[3][3] = {{from - 0.07F, from + 0.01F, 0},
                                {to - 0.01F, to + 0.07F, 0},
                                {from, to, DOOR_HEIGHT - 0.01F}};
    for (int i = 0; i < 3; i++)
        add_shell(builder, doorway->wall,
                  (Part){{pieces[i][0], pieces[i][1]},
                         {-WALL_THICKNESS, 0.02F},
                         {pieces[i][2], DOOR_HEIGHT + 0.07F},
                         PATTERN_WOOD,
                         0xc9a472});
}

static void add_wall(Builder *builder, Wall wall) {
    const Room *room = builder->room;
    int along = wall == WEST || wall == EAST;
    float from = room->low[along];
    for (size_t i = 0; i < COUNT_OF(room->doorways); i++) {
        const Doorway *doorway = &room->doorways[i];
        if (doorway->wall != wall || doorway->to == doorway->from)
            continue;
        add_stretch(builder, wall, from, doorway->from, 0);
        add_stretch(builder, wall, doorway->from, doorway->to, DOOR_HEIGHT);
        add_door_frame(builder, doorway);
        from = doorway->to;
    }
    add_stretch(builder, wall, from, room->high[along], 0);
}

static void add_floor_and_ceiling(Builder *builder) {
    const Room *room = builder->room;
    Part slab = {{room->low[0], room->high[0]},
                 {-WALL_THICKNESS, room->high[1] - room->low[1] - WALL_THICKNESS},
                 {-0.1F, 0},
                 room->floor,
                 room->floor_colour};
    add_shell(builder, SOUTH, slab);
    add_shell(builder, SOUTH,
              (Part){{slab.along[0], slab.along[1]},
                     {slab.out[0], slab.out[1]},
                     {CEILING_HEIGHT, CEILING_HEIGHT + 0.1F},
                     PATTERN_CEILING,
                     0xf0f0ec});
}

/* A mug, a pile of paper or a box, somewhere on `top`. */
static void add_clutter(Builder *builder, const Placement *at, const Part *top) {
    static const unsigned colours[] = {0xf1efe9, 0xf1efe9, 0xb5403a, 0x35598f, 0xdcae45, 0x34363a};
    Random *random = &builder->random;
    float size = random_between(random, 0.07, 0.26),
          height = random_between(random, 0.008, 0.02) / size;
    float along = random_between(random, top->along[0], top->along[1] - size);
    float out = random_between(random, top->out[0], top->out[1] - size);
    unsigned colour = colours[random_below(random, COUNT_OF(colours))];
    add_part(builder, at,
             (Part){{along, along + size},
                    {out, out + size},
                    {top->up[1], top->up[1] + height},
                    PATTERN_PLAIN,
                    colour});
}

static bool is_present(Builder *builder, Presence presence) {
    switch (presence) {
    case BEFORE:
    case AFTER:
        return builder->day.later == (presence == AFTER);
    case SOMETIMES:
        return random_below(&builder->random, 5) < 2;
    case IN_SUN:
        return builder->day.lighting == LIGHTING_SUNNY;
    case AT_NIGHT:
        return builder->day.lighting == LIGHTING_NIGHT;
    default:
        return true;
    }
}

static void add_piece(Builder *builder, Placement at) {
    const Furniture *furniture = at.furniture;
    at.along += random_between(&builder->random, -furniture->loose, furniture->loose);
    at.out += random_between(&builder->random, 0, furniture->loose);
    for (const Part *part = furniture->parts; part->up[1] > 0; part++)
        add_part(builder, &at, *part);
    for (int i = 0; i < furniture->clutter; i++)
        add_clutter(builder, &at, furniture->parts);
}

Scene *scene_create(Day day) {
    Builder builder = {.scene = NEW(Scene, 1), .day = day, .random = {day.seed}};
    for (int i = 0; i < ROOM_COUNT; i++) {
        builder.room = &rooms[i];
        add_floor_and_ceiling(&builder);
        for (Wall wall = WEST; wall <= NORTH; wall++)
            add_wall(&builder, wall);
        for (const Placement *at = rooms[i].placements; at->furniture; at++)
            if (is_present(&builder, at->presence))
                add_piece(&builder, *at);
        builder.scene->first[i + 1] = builder.scene->count;
    }
    return builder.scene;
}

void scene_free(Scene *scene) {
    for (size_t i = 0; i < scene->count; i++)
        for (int face = 0; face < 6; face++)
            free(scene->boxes[i].faces[face].samples);
    free(scene->boxes);
    free(scene);
}
