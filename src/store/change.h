/* What a batch asked for, as it is logged.
 *
 * The request is logged, not its effect: "relabel what this robot taught" is matched against the
 * model each time that it is applied, so a replay corrects the frames that the replayed model
 * holds. A batch's lessons are its rows in the frame table. */
#pragma once

#include "base/bytes.h"
#include "store/records.h"

typedef struct {
    const char *from; /* a place to rename, merge, delete or replace; or NULL */
    const char *to;   /* the new place of `from` or of the matching frames; NULL for none */
    Match match;      /* a correction's frames; a retraction's batch, or robot and time */
    const Assignment *settings;
    size_t setting_count;
    int64_t target; /* the version to go back to, or the frame to erase */
} Change;

#define CHANGE_NONE ((Change){.match = MATCH_ALL})

void change_encode(const Change *change, Buffer *out);
Status change_decode(Bytes bytes, Arena *arena, Change *out, Error *error);

/* The same for the fields of a batch that have no column of their own. */
void report_encode(const Batch *batch, Buffer *out);
Status report_decode(Bytes bytes, Arena *arena, Batch *batch, Error *error);
