/* What is recorded about an environment, as plain data. Their texts and arrays belong to the arena
 * that was given to the call that filled them. A text may be NULL where it is optional. */
#pragma once

#include "base/arena.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/pose.h"
#include "learn/operation.h"

/* Which part of a list to give: at most `limit` items that follow the one numbered `after`, or
 * from the start if that is PAGE_START. To learn whether more follow, ask for one more. */
typedef struct {
    int64_t after;
    size_t limit;
} Page;

enum {
    PAGE_START = -1
};

/* A setting, with its value as setting_parse() reads it. */
typedef struct {
    const char *name, *value;
} Assignment;

/* Where a frame came from. */
typedef struct {
    FrameId id;
    int64_t batch; /* 0 while it is in none */
    const char *robot, *sequence, *name;
    Time time; /* when it was taken or, if that was not said, received */
    Pose pose;
    bool has_thumbnail;
} Provenance;

/* Every change is a row of one history, and is called a batch. */
typedef enum {
    KIND_TEACH,
    KIND_CORRECTION,
    KIND_SETTINGS,
    KIND_ROLLBACK,
    KIND_RETRACTION,
    KIND_ERASURE,
    KIND_COUNT,
} BatchKind;

typedef enum {
    STATE_QUEUED,
    STATE_LEARNED,
    STATE_SKIPPED, /* it is in effect, but changed nothing */
    STATE_HELD,
    STATE_REJECTED,
    STATE_FAILED,
    STATE_RETRACTED,
    STATE_UNDONE, /* by a rollback */
    STATE_COUNT,
} BatchState;

/* The API's words for these, each ending with NULL. */
extern const char *const batch_kinds[], *const batch_states[];

/* For teaching, a place's frames and how many the model got right before it learned them. For any
 * other change, the place's vectors that it touched. */
typedef struct {
    const char *name;
    int64_t frames, right;
} PlaceTally;

typedef struct {
    const char *taught, *guessed;
    int64_t count;
} ConfusionTally;

/* A frame that was not learned. `index` counts from 0 in the batch as it was sent. */
typedef struct {
    int64_t index;
    const char *name, *place;
} FrameNote;

typedef struct {
    int64_t id;
    BatchKind kind;
    BatchState state;
    int64_t version; /* in use after it; -1 while it is queued */
    Time time;       /* when it was received */
    const char *robot, *sequence;
    const char *detail; /* what it did or why it failed, in words; optional */
    int64_t frames;     /* blank ones not counted */

    /* How the model did on it beforehand. The accuracy is right / judged, if any were judged. */
    int64_t judged, right, contradictions;
    double novelty;
    bool flagged;

    int64_t gained, lost, support_vectors, frames_taught;
    double seconds;

    PlaceTally *places;
    ConfusionTally *confusions; /* wrong guesses only; the right ones are in `places` */
    FrameNote *blank, *set_aside;
    size_t place_count, confusion_count, blank_count, set_aside_count;

    /* Of a retraction. If it did not replay the history, it dropped the batches' vectors. */
    int64_t *retracted;
    size_t retracted_count;
    bool replayed;
} Batch;

typedef struct {
    bool newest_first;
    int flagged;       /* 0 or 1, or -1 for either */
    int state;         /* a BatchState, or -1 for any */
    const char *robot; /* or NULL */
} BatchFilter;

typedef struct {
    int64_t number;
    Time time;
    int64_t batch; /* that made it; 0 for version 0, when `kind` means nothing */
    BatchKind kind;
    int64_t support_vectors;
    bool pinned, current;
} Version;

/* The frames that meet every condition given. Start from MATCH_ALL. */
typedef struct {
    const FrameId *ids; /* or NULL */
    size_t id_count;
    const char *place, *robot;
    int64_t batch;        /* or 0 */
    Time since, until;    /* inclusive; or TIME_NONE */
    const Point *polygon; /* or NULL */
    size_t corner_count;
} Match;

#define MATCH_ALL ((Match){.since = TIME_NONE, .until = TIME_NONE})
