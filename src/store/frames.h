/* The frame table: frames in batches, frames gathering for one, and frames awaiting review. */
#pragma once

#include "store/database.h"
#include "store/records.h"

typedef struct {
    Provenance provenance;
    const char *place; /* as taught; NULL while it awaits review */
    Bytes descriptor;  /* empty if it is erased */
} StoredFrame;

/* Gives the first of `count` new ids. */
Status frames_take_ids(Database *store, size_t count, FrameId *first, Error *error);
Status frames_add(Database *store, const StoredFrame *frame, Bytes thumbnail, Error *error);

/* Is called with frames that last only for the call. */
typedef Status FrameVisitor(void *context, const StoredFrame *frame, Error *error);

/* Fails as STATUS_NOT_FOUND if the frame is not stored. */
Status frames_visit_one(Database *store, FrameId id, FrameVisitor *visit, void *context,
                        Error *error);
/* These go in order of id. */
Status frames_visit_batch(Database *store, int64_t batch, FrameVisitor *visit, void *context,
                          Error *error);
Status frames_visit_all(Database *store, FrameVisitor *visit, void *context, Error *error);

Status frames_thumbnail(Database *store, FrameId id, Buffer *out, Error *error);

/* `id`, stored or not, and every frame that has the same descriptor, in order. */
Status frames_list_copies(Database *store, FrameId id, Arena *arena, FrameId **out, size_t *count,
                          Error *error);
/* Blanks a frame, leaving a tombstone for the versions that list it. */
Status frames_erase(Database *store, FrameId id, Error *error);
/* The tombstones, in order. */
Status frames_list_erased(Database *store, Arena *arena, FrameId **out, size_t *count,
                          Error *error);
/* Removes the thumbnails of all but the frames awaiting review. */
Status frames_drop_thumbnails(Database *store, Error *error);

/* The frames that one robot has gathered for one spelling of a place. */
typedef struct {
    const char *robot, *place;
    int64_t frames;
    Time latest;
} Gathering;

/* Those of `robot`, which may be NULL for frames that named none; or of every robot, each one's
 * together. */
Status frames_gathering(Database *store, const char *robot, bool every_robot, Arena *arena,
                        Gathering **out, size_t *count, Error *error);
/* The sequence that all of the robot's gathered frames share, or NULL. */
Status frames_gathered_sequence(Database *store, const char *robot, Arena *arena, const char **out,
                                Error *error);
Status frames_put_gathered_in_batch(Database *store, const char *robot, int64_t batch,
                                    Error *error);

Status frames_list_review(Database *store, Page page, Arena *arena, Provenance **out, size_t *count,
                          Error *error);
/* These two fail as STATUS_NOT_FOUND unless the frame awaits review. */
Status frames_put_review_in_batch(Database *store, FrameId id, const char *place, int64_t batch,
                                  bool keep_thumbnail, Error *error);
Status frames_discard_review(Database *store, FrameId id, Error *error);
/* Keeps only the newest `count` of the frames awaiting review. */
Status frames_trim_review(Database *store, int64_t count, Error *error);

/* A copy whose texts are in `arena`. */
Provenance provenance_copy(const Provenance *provenance, Arena *arena);
