/* One environment's file; schema/migrations has its tables. With batches.h, frames.h and
 * versions.h, these are steps: the caller puts those that belong together in one transaction. */
#pragma once

#include "store/database.h"
#include "store/records.h"

Status store_open(const char *path, bool create, Database **out, Error *error);

/* Fills a new file, all but its options and its first version. */
Status store_initialise(Database *store, const char *recipe, Error *error);

/* The figures that are worth holding in memory. */
typedef struct {
    int64_t version, frames_taught, pending_frames, dimension, last_frame;
    double recent_accuracy; /* or -1 */
    Time created, updated;
    bool unscrubbed;
} Standing;

Status store_standing(Database *store, Standing *out, Error *error);
Status store_recipe(Database *store, Arena *arena, const char **out, Error *error);
Status store_set_dimension(Database *store, int64_t dimension, Error *error);

/* Reads and writes each row of `table` in `options`. */
Status store_load_options(Database *store, const Setting *table, void *options, Error *error);
Status store_save_options(Database *store, const Setting *table, const void *options, Error *error);

/* Makes every earlier commit durable. Not within a transaction. */
Status store_sync(Database *store, Error *error);

/* Notes that something is erased. store_scrub() then removes its traces, outside a transaction. */
Status store_note_erasure(Database *store, Error *error);
Status store_scrub(Database *store, Error *error);

/* Work for a quiet moment: gives a large unused space back, and shortens the log. */
void store_tidy(Database *store);

enum {
    FINGERPRINT_SIZE = 16
};

/* What an idempotency key made: one of the two ids, and neither if the key is new. */
typedef struct {
    const char *key;
    uint8_t fingerprint[FINGERPRINT_SIZE];
    int64_t batch;
    FrameId frame;
} Receipt;

/* Begins the key of a frame that came without one. No header can carry it. */
#define RECEIPT_BY_CONTENT "\n"

/* Sets the ids from the key. Fails if the key was used with another fingerprint. */
Status store_find_receipt(Database *store, Receipt *receipt, Error *error);
/* A batch's receipt is kept for good; of single frames', the latest 20,000 are. */
Status store_add_receipt(Database *store, const Receipt *receipt, Error *error);
/* After a correction, a frame that is sent again without a key is no retry. */
Status store_forget_keyless_receipts(Database *store, Error *error);
