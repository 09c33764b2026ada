#include "store/store.h"

#include "base/embed.h"

#include <string.h>

EMBED(environment_schema_1, "schema/migrations/environment-1.sql");

enum {
    FRAME_RECEIPTS = 20000,
    SPARE_PAGES = 8192,
};

Status store_open(const char *path, bool create, Database **out, Error *error) {
    const char *const migrations[] = {environment_schema_1, NULL};
    return database_open(path, migrations, create, out, error);
}

Status store_initialise(Database *store, const char *recipe, Error *error) {
    return SQL_RUN(store, error, "INSERT INTO environment (id, recipe, created) VALUES (1, ?, ?)",
                   sql_text(recipe), sql_int(time_now()));
}

static Status require_row(Query *query, Error *error) {
    if (query_next(query))
        return STATUS_OK;
    TRY(query_finish(query, error));
    return error_set(error, STATUS_INTERNAL, "the store holds no environment");
}

Status store_standing(Database *store, Standing *out, Error *error) {
    AUTO_QUERY query = QUERY(
        store, "SELECT number, frames_taught, dimension, last_frame, created, time, unscrubbed,"
               " (SELECT count(*) FROM frame INDEXED BY frame_gathering"
               "  WHERE batch IS NULL AND place IS NOT NULL),"
               " (SELECT coalesce(total(correct) / total(judged), -1) FROM"
               "  (SELECT correct, judged FROM batch"
               "   WHERE judged AND link IS NOT NULL AND reversal IS NULL"
               "   ORDER BY id DESC LIMIT 10))"
               " FROM environment, version WHERE number = (SELECT max(number) FROM version)");
    TRY(require_row(&query, error));
    *out = (Standing){.version = query_int(&query, 0),
                      .frames_taught = query_int(&query, 1),
                      .dimension = query_int(&query, 2),
                      .last_frame = query_int(&query, 3),
                      .created = query_int(&query, 4),
                      .updated = query_int(&query, 5),
                      .unscrubbed = query_int(&query, 6),
                      .pending_frames = query_int(&query, 7),
                      .recent_accuracy = query_real(&query, 8)};
    return STATUS_OK;
}

Status store_recipe(Database *store, Arena *arena, const char **out, Error *error) {
    AUTO_QUERY query = QUERY(store, "SELECT coalesce(recipe, '') FROM environment");
    TRY(require_row(&query, error));
    *out = arena_text(arena, query_text(&query, 0));
    return STATUS_OK;
}

Status store_set_dimension(Database *store, int64_t dimension, Error *error) {
    return SQL_RUN(store, error, "UPDATE environment SET dimension = ?", sql_int(dimension));
}

Status store_load_options(Database *store, const Setting *table, void *options, Error *error) {
    settings_reset(table, options);
    for (const Setting *row = table; row->name; row++) {
        AUTO_QUERY query =
            QUERY(store, "SELECT value FROM option WHERE name = ?", sql_text(row->name));
        if (query_next(&query) && !query_is_null(&query, 0))
            TRY(setting_parse(row, options, query_text(&query, 0), error));
        TRY(query_finish(&query, error));
    }
    return STATUS_OK;
}

Status store_save_options(Database *store, const Setting *table, const void *options,
                          Error *error) {
    for (const Setting *row = table; row->name; row++) {
        AUTO_FREE char *value = setting_format(row, options);
        TRY(SQL_RUN(store, error, "REPLACE INTO option VALUES (?, ?)", sql_text(row->name),
                    sql_text(value)));
    }
    return STATUS_OK;
}

Status store_sync(Database *store, Error *error) {
    /* A commit that changes no page is not synced. */
    return SQL_RUN(store, error, "REPLACE INTO environment SELECT * FROM environment");
}

Status store_note_erasure(Database *store, Error *error) {
    return SQL_RUN(store, error, "UPDATE environment SET unscrubbed = 1");
}

Status store_scrub(Database *store, Error *error) {
    TRY(database_scrub(store, error));
    return SQL_RUN(store, error, "UPDATE environment SET unscrubbed = 0");
}

void store_tidy(Database *store) {
    Error ignored;
    int64_t spare;
    if (!SQL_GET(store, &spare, &ignored, "PRAGMA freelist_count") && spare > SPARE_PAGES)
        SQL_RUN(store, &ignored, "PRAGMA incremental_vacuum");
    database_tidy(store);
}

Status store_find_receipt(Database *store, Receipt *receipt, Error *error) {
    AUTO_QUERY query =
        QUERY(store, "SELECT batch, frame, fingerprint = ? FROM receipt WHERE key = ?",
              sql_blob((Bytes){receipt->fingerprint, FINGERPRINT_SIZE}), sql_text(receipt->key));
    if (!query_next(&query))
        return query_finish(&query, error);
    if (!query_int(&query, 2))
        return error_set(error, STATUS_UNPROCESSABLE,
                         "the idempotency key \"%s\" was already used for other content; "
                         "give each request its own key",
                         receipt->key);
    receipt->batch = query_int(&query, 0);
    receipt->frame = query_int(&query, 1);
    return STATUS_OK;
}

Status store_add_receipt(Database *store, const Receipt *receipt, Error *error) {
    int64_t id;
    TRY(SQL_GET(store, &id, error,
                "INSERT INTO receipt VALUES (NULL, ?, ?, nullif(?, 0), nullif(?, 0)) RETURNING id",
                sql_text(receipt->key), sql_blob((Bytes){receipt->fingerprint, FINGERPRINT_SIZE}),
                sql_int(receipt->batch), sql_int(receipt->frame)));
    return SQL_RUN(store, error,
                   "DELETE FROM receipt INDEXED BY receipt_of_frame"
                   " WHERE frame IS NOT NULL AND id <= ?",
                   sql_int(id - FRAME_RECEIPTS));
}

Status store_forget_keyless_receipts(Database *store, Error *error) {
    return SQL_RUN(store, error, "DELETE FROM receipt WHERE key GLOB '" RECEIPT_BY_CONTENT "*'");
}
