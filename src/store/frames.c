#include "store/frames.h"

#include <inttypes.h>

#define PROVENANCE_COLUMNS "id, batch, robot, sequence, name, time, x, y, theta, length(thumbnail)"
#define SELECT_FRAMES "SELECT " PROVENANCE_COLUMNS ", place, descriptor FROM frame"
#define GATHERING "frame INDEXED BY frame_gathering WHERE batch IS NULL AND place IS NOT NULL"
#define IN_REVIEW "batch IS NULL AND place IS NULL"

Provenance provenance_copy(const Provenance *provenance, Arena *arena) {
    Provenance copy = *provenance;
    copy.robot = arena_text(arena, copy.robot);
    copy.sequence = arena_text(arena, copy.sequence);
    copy.name = arena_text(arena, copy.name);
    return copy;
}

Status frames_take_ids(Database *store, size_t count, FrameId *first, Error *error) {
    return SQL_GET(store, first, error,
                   "UPDATE environment SET last_frame = last_frame + ?1"
                   " RETURNING last_frame - ?1 + 1",
                   sql_int(count));
}

Status frames_add(Database *store, const StoredFrame *frame, Bytes thumbnail, Error *error) {
    const Provenance *from = &frame->provenance;
    const Pose *pose = &from->pose;
    return SQL_RUN(
        store, error, "INSERT INTO frame VALUES (?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        sql_int(from->id), sql_int(from->batch), sql_text(frame->place), sql_int(time_now()),
        sql_text(from->robot), sql_text(from->sequence), sql_text(from->name), sql_int(from->time),
        pose->known ? sql_real(pose->x) : SQL_NULL, pose->known ? sql_real(pose->y) : SQL_NULL,
        pose->known ? sql_real(pose->theta) : SQL_NULL, sql_blob(frame->descriptor),
        sql_blob(thumbnail));
}

static Provenance read_provenance(Query *query) {
    return (Provenance){.id = query_int(query, 0),
                        .batch = query_int(query, 1),
                        .robot = query_text(query, 2),
                        .sequence = query_text(query, 3),
                        .name = query_text(query, 4),
                        .time = query_int(query, 5),
                        .pose = {!query_is_null(query, 6), query_real(query, 6),
                                 query_real(query, 7), query_real(query, 8)},
                        .has_thumbnail = query_int(query, 9)};
}

static Status visit_row(Query *query, FrameVisitor *visit, void *context, Error *error) {
    StoredFrame frame = {read_provenance(query), query_text(query, 10), query_blob(query, 11)};
    return visit(context, &frame, error);
}

static Status visit_rows(Query *query, FrameVisitor *visit, void *context, Error *error) {
    while (query_next(query))
        TRY(visit_row(query, visit, context, error));
    return query_finish(query, error);
}

Status frames_visit_one(Database *store, FrameId id, FrameVisitor *visit, void *context,
                        Error *error) {
    AUTO_QUERY query = QUERY(store, SELECT_FRAMES " WHERE id = ?", sql_int(id));
    if (query_next(&query))
        return visit_row(&query, visit, context, error);
    TRY(query_finish(&query, error));
    return error_set(error, STATUS_NOT_FOUND, "frame %" PRId64 " is not stored", id);
}

Status frames_visit_batch(Database *store, int64_t batch, FrameVisitor *visit, void *context,
                          Error *error) {
    AUTO_QUERY query = QUERY(store, SELECT_FRAMES " WHERE batch = ? ORDER BY id", sql_int(batch));
    return visit_rows(&query, visit, context, error);
}

Status frames_visit_all(Database *store, FrameVisitor *visit, void *context, Error *error) {
    AUTO_QUERY query = QUERY(store, SELECT_FRAMES " ORDER BY id");
    return visit_rows(&query, visit, context, error);
}

Status frames_thumbnail(Database *store, FrameId id, Buffer *out, Error *error) {
    AUTO_QUERY query = QUERY(store, "SELECT thumbnail FROM frame WHERE id = ?", sql_int(id));
    Bytes thumbnail = query_next(&query) ? query_blob(&query, 0) : (Bytes){0};
    buffer_append(out, thumbnail.data, thumbnail.size);
    TRY(query_finish(&query, error));
    if (!thumbnail.size)
        return error_set(error, STATUS_NOT_FOUND, "no thumbnail is kept for frame %" PRId64, id);
    return STATUS_OK;
}

static Status read_ids(Query *query, Arena *arena, FrameId **out, size_t *count, Error *error) {
    *out = NULL;
    *count = 0;
    while (query_next(query))
        *APPEND(*out, *count) = query_int(query, 0);
    arena_adopt(arena, *out);
    return query_finish(query, error);
}

Status frames_list_copies(Database *store, FrameId id, Arena *arena, FrameId **out, size_t *count,
                          Error *error) {
    AUTO_QUERY query = QUERY(store,
                             "SELECT ?1 UNION SELECT id FROM frame WHERE descriptor ="
                             " (SELECT descriptor FROM frame WHERE id = ?1) ORDER BY 1",
                             sql_int(id));
    return read_ids(&query, arena, out, count, error);
}

Status frames_erase(Database *store, FrameId id, Error *error) {
    TRY(SQL_RUN(store, error, "DELETE FROM frame WHERE id = ? AND batch IS NULL", sql_int(id)));
    return SQL_RUN(store, error,
                   "UPDATE frame SET descriptor = NULL, thumbnail = NULL WHERE id = ?",
                   sql_int(id));
}

Status frames_list_erased(Database *store, Arena *arena, FrameId **out, size_t *count,
                          Error *error) {
    AUTO_QUERY query = QUERY(store, "SELECT id FROM frame WHERE descriptor IS NULL ORDER BY id");
    return read_ids(&query, arena, out, count, error);
}

Status frames_drop_thumbnails(Database *store, Error *error) {
    return SQL_RUN(store, error,
                   "UPDATE frame SET thumbnail = NULL"
                   " WHERE place IS NOT NULL AND length(thumbnail)");
}

#define SELECT_GATHERING(condition)                                                  \
    "SELECT robot, place, count(*), max(received) FROM " GATHERING " AND " condition \
    " GROUP BY robot, place ORDER BY robot, place"

Status frames_gathering(Database *store, const char *robot, bool every_robot, Arena *arena,
                        Gathering **out, size_t *count, Error *error) {
    AUTO_QUERY query = every_robot ? QUERY(store, SELECT_GATHERING("true"))
                                   : QUERY(store, SELECT_GATHERING("robot IS ?"), sql_text(robot));
    *out = NULL;
    *count = 0;
    while (query_next(&query))
        *APPEND(*out, *count) = (Gathering){arena_text(arena, query_text(&query, 0)),
                                            arena_text(arena, query_text(&query, 1)),
                                            query_int(&query, 2), query_int(&query, 3)};
    arena_adopt(arena, *out);
    return query_finish(&query, error);
}

Status frames_gathered_sequence(Database *store, const char *robot, Arena *arena, const char **out,
                                Error *error) {
    AUTO_QUERY query =
        QUERY(store, "SELECT DISTINCT sequence FROM " GATHERING " AND robot IS ?", sql_text(robot));
    *out = query_next(&query) ? arena_text(arena, query_text(&query, 0)) : NULL;
    if (query_next(&query))
        *out = NULL;
    return query_finish(&query, error);
}

Status frames_put_gathered_in_batch(Database *store, const char *robot, int64_t batch,
                                    Error *error) {
    return SQL_RUN(store, error,
                   "UPDATE frame SET batch = ? WHERE id IN"
                   " (SELECT id FROM " GATHERING " AND robot IS ?)",
                   sql_int(batch), sql_text(robot));
}

Status frames_list_review(Database *store, Page page, Arena *arena, Provenance **out, size_t *count,
                          Error *error) {
    AUTO_QUERY query = QUERY(store,
                             "SELECT " PROVENANCE_COLUMNS " FROM frame WHERE " IN_REVIEW
                             " AND id > ? ORDER BY id LIMIT ?",
                             sql_int(page.after), sql_int(page.limit));
    *out = NULL;
    *count = 0;
    while (query_next(&query)) {
        Provenance provenance = read_provenance(&query);
        *APPEND(*out, *count) = provenance_copy(&provenance, arena);
    }
    arena_adopt(arena, *out);
    return query_finish(&query, error);
}

static Status require_review(FrameId id, int64_t found, Error *error) {
    if (found)
        return STATUS_OK;
    return error_set(error, STATUS_NOT_FOUND, "frame %" PRId64 " is not awaiting review", id);
}

Status frames_put_review_in_batch(Database *store, FrameId id, const char *place, int64_t batch,
                                  bool keep_thumbnail, Error *error) {
    int64_t found;
    TRY(SQL_GET(store, &found, error,
                "UPDATE frame SET place = ?, batch = ?, thumbnail = iif(?, thumbnail, NULL)"
                " WHERE id = ? AND " IN_REVIEW " RETURNING id",
                sql_text(place), sql_int(batch), sql_int(keep_thumbnail), sql_int(id)));
    return require_review(id, found, error);
}

Status frames_discard_review(Database *store, FrameId id, Error *error) {
    int64_t found;
    TRY(SQL_GET(store, &found, error,
                "DELETE FROM frame WHERE id = ? AND " IN_REVIEW " RETURNING id", sql_int(id)));
    return require_review(id, found, error);
}

Status frames_trim_review(Database *store, int64_t count, Error *error) {
    return SQL_RUN(store, error,
                   "DELETE FROM frame WHERE id IN (SELECT id FROM frame WHERE " IN_REVIEW
                   " ORDER BY id DESC LIMIT -1 OFFSET ?)",
                   sql_int(count));
}
