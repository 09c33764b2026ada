/* A made-up world for the learner's tests. Frames are points: each room is a noisy ring, and a
 * frame's `turn` says where on the ring it lies. Of its two cues, the second is colour. */
#pragma once

#include "unit.h"

#include "base/random.h"
#include "learn/predict.h"

enum {
    WORLD_FRAMES = 6000,
    WORLD_AXES = 48,
    WORLD_ROOMS = 12
};

typedef struct {
    float at[WORLD_AXES];
    float cast; /* of colour, which the first cue does not see */
} Spot;

typedef struct {
    Random random;
    Cues cues;
    float noise, cast; /* of the frames made from now on */
    float scale;       /* of every distance */
    float warp;        /* above 0, the distances are those of no points in any space */
    Spot spots[WORLD_FRAMES];
    size_t spot_count, measured; /* rows */
    Lesson lessons[WORLD_FRAMES];
    size_t lesson_count;
    Distances *distances;
    Pool *pool;
    Model *model;
    Outcome outcome;
} World;

/* `settings` is like "method=batch C=10". */
World *world_create(const char *settings);
void world_free(World *world);
DEFINE_AUTO(World, world_free);

const char *room_name(int room);
FrameId world_frame(World *world, int room, double turn);

/* Gathers lessons for `count` frames from all round a room, under `name`. */
void world_gather(World *world, int room, int count, const char *name, const char *robot);
/* Applies the operation with the gathered lessons added, and checks what it gained and lost. */
Status world_try(World *world, Operation operation, Error *error);
/* The same, for an operation that must succeed. */
void world_apply(World *world, Operation operation);
/* Stores the model, reads it back, and forgets the cached distances. */
void world_restart(World *world);
/* Teaches `batches` times `count` frames of each of the first `rooms`, under their own names. */
void world_teach(World *world, int batches, int rooms, int count);

/* For the caller to free. */
float *world_distances(World *world, FrameId frame);
Prediction world_ask(World *world, FrameId frame);
/* The percentage of new frames of `room` whose best guess is `name`. */
int world_found(World *world, int room, const char *name);
bool world_holds(const World *world, FrameId frame);

void assert_same_model(const Model *a, const Model *b);
