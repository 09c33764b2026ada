/* Teaching: whole batches, and frame by frame. */
#pragma once

#include "feature/recipe.h"
#include "service/service.h"

typedef struct {
    Frame frame;
    const char *place;
    const char *name; /* optional */
    Time time;        /* or TIME_NONE */
    Pose pose;
} LabelledFrame;

/* Puts "frame 3 (name): " before the message. */
Status labelled_frame_blame(const LabelledFrame *frames, size_t index, Error *error);

typedef struct {
    const LabelledFrame *frames;
    size_t count;
    const char *robot, *sequence; /* optional, as are the next two */
    const char *replace;          /* a place whose old look is forgotten in the same version */
    const char *key;              /* the idempotency key */
    bool wait;                    /* until it is learned, not only until it is safely queued */
} Teaching;

/* `*out` is still queued if the caller did not wait, or if the daemon began to stop meanwhile. A
 * repeated key gives the batch that it first made. Adds to `timings`. */
Status teach_batch(Environment *environment, const Teaching *teaching, Arena *arena, Batch *out,
                   Timings *timings, Error *error);

typedef struct {
    FrameId id;      /* 0 if it was blank, and so left out */
    int64_t pending; /* this robot's frames that now wait for a batch */
    bool blank;
} Gathered;

/* Keeps the one frame of `teaching` until its robot's frames form a batch; `replace` and `wait`
 * are not read. A repeat is known by its key or, without one, by its content. */
Status teach_frame(Environment *environment, const Teaching *teaching, Gathered *out,
                   Timings *timings, Error *error);

/* Makes batches of the frames that `robot` has gathered, or that all have if it is NULL. With
 * `wait`, it returns once those and all earlier batches are learned. */
Status teach_flush(Environment *environment, const char *robot, bool wait, Arena *arena,
                   Batch **out, size_t *count, Error *error);

/* Settles a held batch: learns it and waits, or rejects it. A failed batch can be approved too,
 * which tries it again. */
Status teach_settle(Environment *environment, int64_t id, bool approve, Arena *arena, Batch *out,
                    Error *error);
