/* Checking an environment's file: one that may be damaged, or one made from an untrusted export. */
#pragma once

#include "store/database.h"

/* Fails with the first problem: in the file's structure, in a record, a descriptor or a model, or
 * in how they refer to each other. */
Status store_check(Database *store, Error *error);

/* Queries that the writer and the check share. */
#define UNNEEDED_FRAMES                                                \
    "SELECT id FROM frame INDEXED BY frame_by_batch WHERE batch > 0"   \
    " AND batch NOT IN (SELECT id FROM batch WHERE bytes IS NOT NULL)" \
    " AND NOT EXISTS (SELECT 1 FROM hold WHERE frame = id)"
#define FRAMES_IN_EFFECT                         \
    "SELECT coalesce(sum(frames), 0) FROM batch" \
    " WHERE kind = 'teach' AND link IS NOT NULL AND reversal IS NULL"
