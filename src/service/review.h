/* Frames that were not recognised, kept for a person to label while the setting is on.
 * Their thumbnails come from vectors_thumbnail(). */
#pragma once

#include "service/service.h"

enum {
    REVIEW_MAX_FRAMES = 200 /* the oldest make way */
};

/* In order of id. */
Status review_list(Environment *environment, Page page, Arena *arena, Provenance **out,
                   size_t *count, Error *error);

/* Teaches the frames, each as its `place`, in one batch, and waits. `robot` is optional. */
Status review_teach(Environment *environment, const Move *labels, size_t count, const char *robot,
                    Arena *arena, Batch *out, Error *error);

Status review_discard(Environment *environment, FrameId id, Error *error);
