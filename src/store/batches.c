#include "store/batches.h"

#include "base/text.h"

#include <inttypes.h>

const char *const batch_kinds[] = {"teach",      "correction", "settings", "rollback",
                                   "retraction", "erasure",    NULL};
const char *const batch_states[] = {"queued", "learned",   "skipped", "held", "rejected",
                                    "failed", "retracted", "undone",  NULL};

#define BATCH_COLUMNS                                                                       \
    "id, kind, coalesce(reversal, state), time, robot, sequence, frames, version, judged, " \
    "correct, flagged, detail, report"

enum {
    BATCH_COLUMN_COUNT = 13
};

int word_index(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++)
        if (text_equal(words[i], word))
            return i;
    return 0;
}

Status batches_add(Database *store, Batch *batch, const Change *change, Error *error) {
    AUTO_BUFFER request = {0}, report = {0};
    change_encode(change, &request);
    report_encode(batch, &report);
    TRY(SQL_GET(store, &batch->id, error,
                "UPDATE environment SET last_batch = last_batch + 1 RETURNING last_batch"));
    return SQL_RUN(store, error,
                   "INSERT INTO batch (id, kind, state, time, robot, sequence, frames, change,"
                   " report) VALUES (?, ?, 'queued', ?, ?, ?, ?, ?, ?)",
                   sql_int(batch->id), sql_text(batch_kinds[batch->kind]), sql_int(batch->time),
                   sql_text(batch->robot), sql_text(batch->sequence), sql_int(batch->frames),
                   sql_blob(buffer_bytes(&request)), sql_blob(buffer_bytes(&report)));
}

Status batches_weigh(Database *store, int64_t id, Error *error) {
    return SQL_RUN(store, error,
                   "UPDATE batch SET bytes = (SELECT total(length(descriptor)) +"
                   " total(length(thumbnail)) FROM frame WHERE batch = ?1) WHERE id = ?1",
                   sql_int(id));
}

static Status release_key(Database *store, int64_t id, Error *error) {
    return SQL_RUN(store, error, "DELETE FROM receipt WHERE batch = ?", sql_int(id));
}

Status batches_save(Database *store, const Batch *batch, Error *error) {
    AUTO_BUFFER report = {0};
    report_encode(batch, &report);
    if (batch->state == STATE_FAILED)
        TRY(release_key(store, batch->id, error));
    return SQL_RUN(store, error,
                   "UPDATE batch SET state = ?1, frames = ?, version = ?, judged = ?, correct = ?,"
                   " flagged = ?, detail = ?, report = ?, running = 0,"
                   " bytes = iif(?1 = 'rejected', NULL, bytes) WHERE id = ?",
                   sql_text(batch_states[batch->state]), sql_int(batch->frames),
                   sql_int(batch->version), sql_int(batch->judged), sql_int(batch->right),
                   sql_int(batch->flagged), sql_text(batch->detail),
                   sql_blob(buffer_bytes(&report)), sql_int(batch->id));
}

Status batches_remove(Database *store, int64_t id, Error *error) {
    TRY(release_key(store, id, error));
    TRY(SQL_RUN(store, error, "DELETE FROM frame WHERE batch = ?", sql_int(id)));
    return SQL_RUN(store, error, "DELETE FROM batch WHERE id = ?", sql_int(id));
}

static Status read_retracted(Database *store, Arena *arena, Batch *batch, Error *error) {
    AUTO_QUERY query = QUERY(store, "SELECT target FROM retraction WHERE batch = ? ORDER BY target",
                             sql_int(batch->id));
    while (query_next(&query))
        *APPEND(batch->retracted, batch->retracted_count) = query_int(&query, 0);
    arena_adopt(arena, batch->retracted);
    return query_finish(&query, error);
}

static Status read_batch(Query *query, Arena *arena, Batch *out, Error *error) {
    *out = (Batch){.id = query_int(query, 0),
                   .kind = word_index(batch_kinds, query_text(query, 1)),
                   .state = word_index(batch_states, query_text(query, 2)),
                   .time = query_int(query, 3),
                   .robot = arena_text(arena, query_text(query, 4)),
                   .sequence = arena_text(arena, query_text(query, 5)),
                   .frames = query_int(query, 6),
                   .version = query_int(query, 7),
                   .judged = query_int(query, 8),
                   .right = query_int(query, 9),
                   .flagged = query_int(query, 10),
                   .detail = arena_text(arena, query_text(query, 11))};
    TRY(report_decode(query_blob(query, 12), arena, out, error));
    return out->kind == KIND_RETRACTION ? read_retracted(query->database, arena, out, error)
                                        : STATUS_OK;
}

Status batches_get_order(Database *store, int64_t id, Arena *arena, Order *out, Error *error) {
    AUTO_QUERY query = QUERY(store,
                             "SELECT " BATCH_COLUMNS ", change, approved, strikes,"
                             " coalesce(bytes, -1) FROM batch WHERE id = ?",
                             sql_int(id));
    if (!query_next(&query)) {
        TRY(query_finish(&query, error));
        return error_set(error, STATUS_NOT_FOUND, "there is no batch %" PRId64, id);
    }
    out->approved = query_int(&query, BATCH_COLUMN_COUNT + 1);
    out->strikes = query_int(&query, BATCH_COLUMN_COUNT + 2);
    out->bytes = query_int(&query, BATCH_COLUMN_COUNT + 3);
    TRY(read_batch(&query, arena, &out->batch, error));
    return change_decode(query_blob(&query, BATCH_COLUMN_COUNT), arena, &out->change, error);
}

Status batches_get(Database *store, int64_t id, Arena *arena, Batch *out, Error *error) {
    Order order;
    TRY(batches_get_order(store, id, arena, &order, error));
    *out = order.batch;
    return STATUS_OK;
}

static Status read_batches(Query *query, Arena *arena, Batch **out, size_t *count, Error *error) {
    AUTO_FREE Batch *batches = NULL;
    *count = 0;
    while (query_next(query))
        TRY(read_batch(query, arena, APPEND(batches, *count), error));
    *out = arena_adopt(arena, TAKE(batches));
    return query_finish(query, error);
}

#define LIST_BATCHES(comparison, direction)                                            \
    "SELECT " BATCH_COLUMNS " FROM batch WHERE id " comparison " ?1"                   \
    " AND (?2 < 0 OR flagged = ?2) AND (?3 IS NULL OR coalesce(reversal, state) = ?3)" \
    " AND (?4 IS NULL OR robot = ?4) ORDER BY id " direction " LIMIT ?5"

Status batches_list(Database *store, const BatchFilter *filter, Page page, Arena *arena,
                    Batch **out, size_t *count, Error *error) {
    bool from_end = filter->newest_first && page.after == PAGE_START;
    AUTO_QUERY query =
        QUERY(store, filter->newest_first ? LIST_BATCHES("<", "DESC") : LIST_BATCHES(">", "ASC"),
              sql_int(from_end ? INT64_MAX : page.after), sql_int(filter->flagged),
              sql_text(filter->state < 0 ? NULL : batch_states[filter->state]),
              sql_text(filter->robot), sql_int(page.limit));
    return read_batches(&query, arena, out, count, error);
}

Status batches_list_queued(Database *store, Arena *arena, Batch **out, size_t *count,
                           Error *error) {
    AUTO_QUERY query =
        QUERY(store, "SELECT " BATCH_COLUMNS " FROM batch WHERE state = 'queued' ORDER BY id");
    return read_batches(&query, arena, out, count, error);
}

Status batches_start(Database *store, int64_t id, Error *error) {
    return SQL_RUN(store, error, "UPDATE batch SET running = 1 WHERE id = ?", sql_int(id));
}

Status batches_pause(Database *store, int64_t strikes, Error *error) {
    return SQL_RUN(store, error,
                   "UPDATE batch SET running = 0, strikes = strikes + ?"
                   " WHERE state = 'queued' AND running",
                   sql_int(strikes));
}

Status batches_approve(Database *store, int64_t id, Error *error) {
    return SQL_RUN(store, error,
                   "UPDATE batch SET state = 'queued', approved = 1, strikes = 0, version = -1,"
                   " detail = NULL WHERE id = ?",
                   sql_int(id));
}

Status batches_count_held(Database *store, const char *robot, int64_t *all, int64_t *own,
                          Error *error) {
    TRY(SQL_GET(store, all, error, "SELECT count(*) FROM batch WHERE state = 'held'"));
    return SQL_GET(store, own, error,
                   "SELECT count(*) FROM batch WHERE state = 'held' AND robot IS ?",
                   sql_text(robot));
}
