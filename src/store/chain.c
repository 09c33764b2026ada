#include "store/chain.h"

#include "store/batches.h"
#include "store/check.h"

#define WITH_CHAIN                                                           \
    "WITH RECURSIVE chain (link) AS (SELECT head FROM environment UNION ALL" \
    " SELECT parent FROM link JOIN chain ON link.id = chain.link)"

Status chain_load(Database *store, Arena *arena, Link **out, size_t *count, Error *error) {
    AUTO_QUERY query =
        QUERY(store, WITH_CHAIN
              " SELECT chain.link, coalesce(number, -1), batch.id, kind, robot, time,"
              "  reversal IS NOT NULL, kind != 'teach' OR bytes IS NOT NULL FROM chain"
              " LEFT JOIN link ON link.id = chain.link LEFT JOIN batch ON batch.id = link.batch"
              " LEFT JOIN (SELECT link AS at, max(number) AS number FROM version GROUP BY link)"
              "  ON at = chain.link ORDER BY chain.link");
    *out = NULL;
    *count = 0;
    while (query_next(&query))
        *APPEND(*out, *count) = (Link){.link = query_int(&query, 0),
                                       .version = query_int(&query, 1),
                                       .batch = query_int(&query, 2),
                                       .kind = word_index(batch_kinds, query_text(&query, 3)),
                                       .robot = arena_text(arena, query_text(&query, 4)),
                                       .time = query_int(&query, 5),
                                       .retracted = query_int(&query, 6),
                                       .replayable = query_int(&query, 7)};
    arena_adopt(arena, *out);
    return query_finish(&query, error);
}

Status chain_move_head(Database *store, int64_t link, Error *error) {
    return SQL_RUN(store, error, "UPDATE environment SET head = ?", sql_int(link));
}

Status chain_extend(Database *store, int64_t batch, Error *error) {
    int64_t link;
    TRY(SQL_GET(store, &link, error,
                "INSERT INTO link (parent, batch) SELECT head, ? FROM environment RETURNING id",
                sql_int(batch)));
    TRY(SQL_RUN(store, error, "UPDATE batch SET link = ? WHERE id = ?", sql_int(link),
                sql_int(batch)));
    return SQL_RUN(store, error,
                   "UPDATE environment SET head = ?, frames_taught = frames_taught +"
                   " (SELECT iif(kind = 'teach', frames, 0) FROM batch WHERE id = ?)",
                   sql_int(link), sql_int(batch));
}

Status chain_note_retraction(Database *store, const Batch *retraction, Error *error) {
    for (size_t i = 0; i < retraction->retracted_count; i++)
        TRY(SQL_RUN(store, error, "REPLACE INTO retraction VALUES (?, ?)", sql_int(retraction->id),
                    sql_int(retraction->retracted[i])));
    return STATUS_OK;
}

Status chain_recount(Database *store, Error *error) {
    TRY(SQL_RUN(store, error,
                WITH_CHAIN
                ", effect AS MATERIALIZED (SELECT batch FROM link JOIN chain ON id = chain.link),"
                " due AS MATERIALIZED (SELECT id, CASE"
                "  WHEN id IN (SELECT target FROM retraction WHERE batch IN effect)"
                "  THEN 'retracted' WHEN id NOT IN effect THEN 'undone' END AS mark"
                "  FROM batch WHERE link IS NOT NULL)"
                " UPDATE batch SET reversal = mark FROM due"
                " WHERE due.id = batch.id AND reversal IS NOT mark"));
    return SQL_RUN(store, error, "UPDATE environment SET frames_taught = (" FRAMES_IN_EFFECT ")");
}
