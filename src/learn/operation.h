/* Every change to a model, in one form that can be replayed. */
#pragma once

#include "learn/settings.h"

typedef int64_t FrameId;

/* Gives every frame of place `from` to place `to`, which may be new (a renaming), known (a
 * merger) or NULL (a deletion). */
typedef struct {
    const char *from, *to;
} Rename;

/* Gives one frame to a place, or to none if that is NULL. */
typedef struct {
    FrameId frame;
    const char *place;
} Move;

/* A frame to learn. `robot`, which may be NULL, lets each camera keep its share of the model. */
typedef struct {
    FrameId frame;
    const char *place, *robot;
} Lesson;

/* Its parts take effect in this order, and any may be empty. Renames and moves of what the model
 * does not hold do nothing, so an operation can be replayed on another parent. Places are matched
 * by text_fold(). Lessons are new frames, in the order in which they were taken. */
typedef struct {
    const LearnSettings *settings;
    const Rename *renames;
    size_t rename_count;
    const Move *moves;
    size_t move_count;
    const Lesson *lessons;
    size_t lesson_count;
} Operation;
