#include "store/versions.h"

#include "base/ids.h"
#include "store/batches.h"
#include "store/check.h"

#include <inttypes.h>

#define DAY (86400 * TIME_SECOND)

enum {
    KEPT_LATEST = 20,
    KEPT_DAYS = 30,
    KEPT_BEFORE_FLAGGED = 5,
    KEPT_FOR_REPLAY = 100, /* batches */
};

Status versions_held_frames(Database *store, int64_t number, Arena *arena, FrameId **out,
                            size_t *count, Error *error) {
    AUTO_QUERY query = QUERY(store,
                             "SELECT frame FROM hold WHERE first <= ?1"
                             " AND (last IS NULL OR last >= ?1) ORDER BY frame",
                             sql_int(number));
    *out = NULL;
    *count = 0;
    while (query_next(&query))
        *APPEND(*out, *count) = query_int(&query, 0);
    arena_adopt(arena, *out);
    return query_finish(&query, error);
}

/* Writes only the difference from the version before, which is small beside a large model. */
static Status update_holds(Database *store, const Model *model, int64_t number, Error *error) {
    AUTO_ARENA arena = {0};
    FrameId *before, *after = model_held_ids(model, &arena);
    size_t before_count, after_count = model_view(model)->frame_count;
    TRY(versions_held_frames(store, number, &arena, &before, &before_count, error));
    for (size_t i = 0; i < before_count; i++)
        if (!ids_contain(after, after_count, before[i]))
            TRY(SQL_RUN(store, error, "UPDATE hold SET last = ? WHERE frame = ? AND last IS NULL",
                        sql_int(number - 1), sql_int(before[i])));
    for (size_t i = 0; i < after_count; i++)
        if (!ids_contain(before, before_count, after[i]))
            TRY(SQL_RUN(store, error, "INSERT INTO hold VALUES (?, ?, NULL)", sql_int(after[i]),
                        sql_int(number)));
    return STATUS_OK;
}

Status versions_add(Database *store, const Model *model, int64_t batch, Error *error) {
    AUTO_BUFFER encoded = {0};
    model_encode(model, &encoded);
    Time now = time_now();
    int64_t number;
    TRY(SQL_GET(store, &number, error, "SELECT max(number) + 1 FROM version"));
    TRY(SQL_RUN(store, error, "UPDATE version SET until = ? WHERE number = ?", sql_int(now),
                sql_int(number - 1)));
    TRY(SQL_RUN(store, error,
                "INSERT INTO version (number, time, batch, link, vectors, model)"
                " SELECT ?, ?, nullif(?, 0), head, ?, ? FROM environment",
                sql_int(number), sql_int(now), sql_int(batch),
                sql_int(model_view(model)->vector_count), sql_blob(buffer_bytes(&encoded))));
    return update_holds(store, model, number, error);
}

static Status not_kept(int64_t number, Error *error) {
    return error_set(error, STATUS_NOT_FOUND,
                     "version %" PRId64 " does not exist or is no longer kept; the list of "
                     "versions shows those that are",
                     number);
}

Status versions_load(Database *store, int64_t number, Cues cues, Model **out, int64_t *link,
                     Error *error) {
    AUTO_QUERY query =
        QUERY(store, "SELECT link, model FROM version WHERE number = ?", sql_int(number));
    if (!query_next(&query)) {
        TRY(query_finish(&query, error));
        return not_kept(number, error);
    }
    if (link)
        *link = query_int(&query, 0);
    if (!model_decode(query_blob(&query, 1), cues, out, error))
        return STATUS_OK;
    error->status = STATUS_INTERNAL;
    return error_prefix(error, "version %" PRId64 " is damaged", number);
}

Status versions_list(Database *store, Page page, Arena *arena, Version **out, size_t *count,
                     Error *error) {
    AUTO_QUERY query = QUERY(store,
                             "SELECT number, version.time, batch, kind, vectors, pinned,"
                             " until IS NULL FROM version LEFT JOIN batch ON batch.id = batch"
                             " WHERE number > ? ORDER BY number LIMIT ?",
                             sql_int(page.after), sql_int(page.limit));
    *out = NULL;
    *count = 0;
    while (query_next(&query))
        *APPEND(*out, *count) = (Version){.number = query_int(&query, 0),
                                          .time = query_int(&query, 1),
                                          .batch = query_int(&query, 2),
                                          .kind = word_index(batch_kinds, query_text(&query, 3)),
                                          .support_vectors = query_int(&query, 4),
                                          .pinned = query_int(&query, 5),
                                          .current = query_int(&query, 6)};
    arena_adopt(arena, *out);
    return query_finish(&query, error);
}

Status versions_pin(Database *store, int64_t number, bool pinned, Version *out, Error *error) {
    AUTO_ARENA arena = {0};
    Version *versions;
    size_t count;
    if (number < 0)
        return not_kept(number, error);
    TRY(SQL_RUN(store, error, "UPDATE version SET pinned = ? WHERE number = ?", sql_int(pinned),
                sql_int(number)));
    TRY(versions_list(store, (Page){number - 1, 1}, &arena, &versions, &count, error));
    if (!count || versions->number != number)
        return not_kept(number, error);
    *out = *versions;
    return STATUS_OK;
}

Status versions_find_by_time(Database *store, Time time, int64_t *number, Error *error) {
    TRY(SQL_GET(store, number, error,
                "SELECT coalesce(max(number), -1) FROM version WHERE time <= ?", sql_int(time)));
    char text[TIME_TEXT_SIZE];
    if (*number < 0)
        return error_set(error, STATUS_NOT_FOUND,
                         "no version from %s or before is kept; the list of versions shows those "
                         "that are",
                         time_format(time, text));
    return STATUS_OK;
}

/* A day's version is the one in use at its end, however long before that it was made. */
static Status sweep_versions(Database *store, Error *error) {
    return SQL_RUN(store, error,
                   "DELETE FROM version WHERE NOT pinned"
                   " AND number <= (SELECT max(number) FROM version) - ?1"
                   " AND (until < ?2 OR until / ?3 = time / ?3 AND number + 1 NOT IN"
                   "  (SELECT version FROM batch INDEXED BY batch_flagged"
                   "   WHERE flagged AND state = 'learned' ORDER BY id DESC LIMIT ?4))",
                   sql_int(KEPT_LATEST), sql_int(time_now() - KEPT_DAYS * DAY), sql_int(DAY),
                   sql_int(KEPT_BEFORE_FLAGGED));
}

static Status release_old_batches(Database *store, int64_t replay_bytes, Error *error) {
    return SQL_RUN(store, error,
                   "UPDATE batch SET bytes = NULL WHERE id IN (SELECT id FROM"
                   " (SELECT id, link, sum(bytes) OVER newer AS size, count(*) OVER newer AS rank"
                   "  FROM batch INDEXED BY batch_whole"
                   "  WHERE bytes IS NOT NULL AND state NOT IN ('queued', 'held')"
                   "  WINDOW newer AS (ORDER BY id DESC))"
                   " WHERE size > ? OR rank > ? OR link <= (SELECT min(link) FROM version))",
                   sql_int(replay_bytes), sql_int(KEPT_FOR_REPLAY));
}

Status versions_sweep(Database *store, int64_t replay_bytes, Error *error) {
    TRY(sweep_versions(store, error));
    TRY(release_old_batches(store, replay_bytes, error));
    TRY(SQL_RUN(store, error,
                "DELETE FROM hold WHERE last IS NOT NULL AND NOT EXISTS"
                " (SELECT 1 FROM version WHERE number BETWEEN first AND last)"));
    return SQL_RUN(store, error, "DELETE FROM frame WHERE id IN (" UNNEEDED_FRAMES ")");
}
