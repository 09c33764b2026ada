/* The frames that a command's sources hold, labelled as its options say. */
#pragma once

#include "command.h"

#include "dataset/dataset.h"

typedef struct {
    Sample sample; /* for a video's frame, `path` is the same as `name` */
    size_t source; /* index among the sequences */
    size_t size;
    off_t spooled; /* where a video's frame lies in the spool; -1 for a file */
    bool unreadable;
} Frame;

typedef struct {
    Frame *frames; /* source by source, in recording order */
    size_t count;
    char **sequences; /* the name of each source; pictures named one after another are one */
    size_t sequence_count;
    size_t unlabelled; /* frames that were left out, as no label covers them */
    size_t unreadable;
    FILE *spool;
} Frames;

/* Lists the sources, which are the operands after the first. If `labelled`, each frame has a place.
 * Files that are missing or empty are already marked. */
Status frames_gather(Invocation *invocation, bool labelled, Frames **out, Error *error);
void frames_free(Frames *frames);
DEFINE_AUTO(Frames, frames_free);

Status frames_append_bytes(const Frames *frames, const Frame *frame, Buffer *out, Error *error);

/* Names the frame and the cause on standard error. */
void frames_mark_unreadable(Frames *frames, Frame *frame, const char *cause);
/* Fails if any frame is marked, unless --skip-unreadable was given and some are not. */
Status frames_check(const Frames *frames, const Invocation *invocation, Error *error);
/* A new array of the marked frames' paths. */
json_t *frames_list_unreadable(const Frames *frames);
/* A new JSON string, even of a path that is not UTF-8. */
json_t *frame_path(const Frame *frame);
/* The entry for a place in an object keyed by folded names. It is added, as {"name"}, if new. */
json_t *places_entry(json_t *places, const char *name);
/* A new array of an object's values. */
json_t *places_list(json_t *places);
