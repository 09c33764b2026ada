/* One SQLite file: durable, migrated, and overwriting what is deleted. Only src/store uses this.
 * A database is for one thread at a time.
 *
 * A full disk fails as STATUS_NO_SPACE, one that cannot be written as STATUS_UNAVAILABLE, and a
 * damaged file or one from a newer release as STATUS_INTERNAL. */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"

typedef struct Database Database;

/* `migrations` are SQL scripts, oldest first, ending with NULL; those that the file lacks are run.
 * Without `create`, a file that is missing or empty is an error. */
Status database_open(const char *path, const char *const *migrations, bool create, Database **out,
                     Error *error);
void database_close(Database *database);
DEFINE_AUTO(Database, database_close);

/* Removes a closed database with its log. */
Status database_remove(const char *path, Error *error);

/* How many calls have failed so far. It tells a fault of the disk from a fault of the work. */
uint64_t database_faults(const Database *database);

/* A transaction: `TRY(database_begin(...)); return database_end(database, work(...), error);`.
 * It commits if `status` is STATUS_OK, and otherwise rolls back and returns `status`. One that is
 * not durable survives the process, but a power cut only once a durable one has followed it.
 * Statements outside a transaction are durable. */
Status database_begin(Database *database, bool durable, Error *error);
Status database_end(Database *database, Status status, Error *error);

typedef struct {
    enum {
        VALUE_NULL,
        VALUE_INTEGER,
        VALUE_REAL,
        VALUE_TEXT,
        VALUE_BLOB
    } type;
    int64_t integer;
    double real;
    Bytes bytes;
} Value;

/* Texts and blobs are not copied, and must outlast the query. A NULL text or an empty blob is
 * NULL in SQL. */
Value sql_int(int64_t integer);
Value sql_real(double real);
Value sql_text(const char *text);
Value sql_blob(Bytes bytes);
#define SQL_NULL ((Value){VALUE_NULL})

/* A running statement. Its failure is kept, and reported by query_finish(). */
typedef struct {
    Database *database;
    struct sqlite3_stmt *statement;
    Error error;
} Query;

/* `sql` is one statement in static storage: its compiled form is cached by its address. */
Query query_start(Database *database, const char *sql, const Value *values, size_t count);
/* Moves to the next row, if there is one. Its texts and blobs last until the next call. */
bool query_next(Query *query);
Status query_finish(Query *query, Error *error);
void query_clear(Query *query);

Value query_value(Query *query, int column);
bool query_is_null(Query *query, int column);
int64_t query_int(Query *query, int column);
double query_real(Query *query, int column);
const char *query_text(Query *query, int column);
Bytes query_blob(Query *query, int column);

/* Runs a statement to its end. `*first`, unless NULL, is the first value that it gave, or 0. */
Status database_execute(Database *database, const char *sql, const Value *values, size_t count,
                        int64_t *first, Error *error);

/*     AUTO_QUERY query = QUERY(database, "SELECT name FROM token WHERE id = ?", sql_int(id));
 *     while (query_next(&query))
 *         puts(query_text(&query, 0));
 *     return query_finish(&query, error); */
#define AUTO_QUERY __attribute__((cleanup(query_clear))) Query
#define SQL_VALUES(...) \
    (Value[]){SQL_NULL, __VA_ARGS__} + 1, COUNT_OF(((Value[]){SQL_NULL, __VA_ARGS__})) - 1
#define QUERY(database, sql, ...) query_start(database, sql, SQL_VALUES(__VA_ARGS__))
#define SQL_RUN(database, error, sql, ...) \
    database_execute(database, sql, SQL_VALUES(__VA_ARGS__), NULL, error)
#define SQL_GET(database, first, error, sql, ...) \
    database_execute(database, sql, SQL_VALUES(__VA_ARGS__), first, error)

/* Has the disk begin on what is not yet durable, so that the next durable commit waits less. */
void database_start_sync(Database *database);

/* Frees the cached pages, and moves a long log into the file. Commits move it too, but later, and
 * while somebody waits. */
void database_tidy(Database *database);

/* Moves all of the log into the file. */
Status database_empty_log(Database *database, Error *error);

/* Rewrites the file and empties its log, so that no trace of what was deleted is left. */
Status database_scrub(Database *database, Error *error);

/* Writes a compact copy of a database that may be in use. `copy` must not exist. One that is
 * damaged is copied page for page, and logged. */
Status database_copy(const char *path, const char *copy, Error *error);

/* Checks the file's structure and constraints. */
Status database_check(Database *database, Error *error);
