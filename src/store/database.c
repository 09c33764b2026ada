#include "store/database.h"

#include "base/log.h"
#include "base/text.h"
#include "store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    BUSY_MILLISECONDS = 5000,
    TIDY_LOG_PAGES = 256,
    MAX_LOG_PAGES = 1024,
};

typedef struct {
    const char *sql;
    sqlite3_stmt *statement;
} Compiled;

struct Database {
    sqlite3 *handle;
    char *name;
    Compiled *compiled;
    size_t compiled_count;
    int log_pages;
    bool relaxed;  /* commits are not being synced */
    bool doubtful; /* a sync or a checkpoint has failed since the log was last emptied */
    uint64_t faults;
};

static Status damaged(Database *database, const char *cause, Error *error) {
    return error_set(error, STATUS_INTERNAL,
                     "the store %s is damaged (%s); restore it from a backup or an export",
                     database->name, cause);
}

static Status failure(Database *database, Error *error) {
    int cause = errno; /* sqlite3_system_errno() is not set when a commit fails */
    int code = sqlite3_errcode(database->handle);
    const char *message = sqlite3_errmsg(database->handle);
    database->faults += code != SQLITE_CONSTRAINT && code != SQLITE_TOOBIG;
    database->doubtful |= sqlite3_extended_errcode(database->handle) == SQLITE_IOERR_FSYNC;
    bool of_system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
    if (code == SQLITE_FULL ||
        (of_system && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG)))
        return error_set(
            error, STATUS_NO_SPACE,
            "the disk that holds the data folder is full; free some space and try again");
    if (of_system || code == SQLITE_READONLY || code == SQLITE_BUSY || code == SQLITE_NOMEM)
        return error_set(error, STATUS_UNAVAILABLE,
                         "the store %s cannot be used (%s%s%s); check the disk and the data "
                         "folder's permissions, and try again",
                         database->name, message, of_system && cause ? ": " : "",
                         of_system && cause ? strerror(cause) : "");
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        return damaged(database, message, error);
    return error_set(error, STATUS_INTERNAL, "the store %s failed: %s", database->name, message);
}

static Status run_script(Database *database, const char *sql, Error *error) {
    return sqlite3_exec(database->handle, sql, NULL, NULL, NULL) ? failure(database, error)
                                                                 : STATUS_OK;
}

static Status migrate(Database *database, const char *const *migrations, Error *error) {
    int64_t format;
    TRY(SQL_GET(database, &format, error, "PRAGMA user_version"));
    if (!migrations[format])
        return STATUS_OK;
    for (; migrations[format]; format++)
        TRY(run_script(database, migrations[format], error));
    AUTO_FREE char *sql = text_format("PRAGMA user_version = %d", (int)format);
    return run_script(database, sql, error);
}

/* Nobody waits for this, so it is the next write that reports a failure. */
static void move_log(Database *database) {
    int code = sqlite3_wal_checkpoint(database->handle, NULL);
    database->doubtful |= code == SQLITE_IOERR;
    if (!code)
        database->log_pages = 0;
}

static int note_log_size(void *context, sqlite3 *handle, const char *schema, int pages) {
    (void)handle, (void)schema;
    Database *database = context;
    database->log_pages = pages;
    if (pages >= MAX_LOG_PAGES)
        move_log(database);
    return SQLITE_OK;
}

static Status set_up(Database *database, const char *const *migrations, bool create, Error *error) {
    int64_t format, newest = 0;
    while (migrations[newest])
        newest++;
    sqlite3_wal_hook(database->handle, note_log_size, database);
    TRY(SQL_GET(database, &format, error, "PRAGMA user_version"));
    if (format > newest)
        return error_set(error, STATUS_INTERNAL,
                         "the store %s is from a newer release (format %lld, and this one reads "
                         "up to %lld); upgrade toposd",
                         database->name, (long long)format, (long long)newest);
    if (format < 0 || (!format && !create))
        return damaged(database, "it has no tables", error);
    if (!format)
        TRY(run_script(database, "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL",
                       error));
    TRY(run_script(database,
                   "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                   "PRAGMA secure_delete = ON; PRAGMA cache_size = -512;"
                   "PRAGMA journal_size_limit = 12000000; PRAGMA trusted_schema = OFF",
                   error));
    /* Even with nothing to migrate, this shows that the log can be written. */
    TRY(database_begin(database, true, error));
    return database_end(database, migrate(database, migrations, error), error);
}

/* Debian's SQLite takes a name that begins with "file:" for a URI, whatever the flags say. */
static char *literal_path(const char *path) {
    return text_format("%s%s", *path == '/' ? "" : "./", path);
}

/* `*out` is set, and must be closed, even if this fails. */
static Status open_file(const char *path, bool create, Database **out, Error *error) {
    Database *database = *out = NEW(Database, 1);
    database->name = text_copy(basename(path));
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
    AUTO_FREE char *literal = literal_path(path);
    if (sqlite3_open_v2(literal, &database->handle, flags, NULL))
        return failure(database, error);
    sqlite3_busy_timeout(database->handle, BUSY_MILLISECONDS);
    return STATUS_OK;
}

Status database_open(const char *path, const char *const *migrations, bool create, Database **out,
                     Error *error) {
    AUTO(Database) *database = NULL;
    TRY(open_file(path, create, &database, error));
    /* Asked to write, SQLite settles for reading, and stays so when the permissions are mended. */
    if (sqlite3_db_readonly(database->handle, "main"))
        return error_set(error, STATUS_UNAVAILABLE,
                         "the store %s is read-only; check its owner and permissions",
                         database->name);
    TRY(set_up(database, migrations, create, error));
    *out = TAKE(database);
    return STATUS_OK;
}

void database_close(Database *database) {
    for (size_t i = 0; i < database->compiled_count; i++)
        sqlite3_finalize(database->compiled[i].statement);
    sqlite3_close(database->handle);
    free(database->compiled);
    free(database->name);
    free(database);
}

Status database_remove(const char *path, Error *error) {
    /* The file goes first: without its log it would be an older store that looks whole. */
    static const char *const endings[] = {"", "-wal", "-shm", "-journal"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        AUTO_FREE char *file = text_format("%s%s", path, endings[i]);
        if (unlink(file) && errno != ENOENT)
            return folder_failure("remove", basename(file), error);
    }
    return STATUS_OK;
}

uint64_t database_faults(const Database *database) {
    return database->faults;
}

static Status set_relaxed(Database *database, bool relaxed, Error *error) {
    if (relaxed != database->relaxed)
        TRY(run_script(database,
                       relaxed ? "PRAGMA synchronous = NORMAL" : "PRAGMA synchronous = FULL",
                       error));
    database->relaxed = relaxed;
    return STATUS_OK;
}

Status database_begin(Database *database, bool durable, Error *error) {
    TRY(set_relaxed(database, !durable, error));
    Status status = SQL_RUN(database, error, "BEGIN IMMEDIATE");
    return status ? database_end(database, status, error) : STATUS_OK;
}

Status database_end(Database *database, Status status, Error *error) {
    Error ignored;
    if (!status)
        status = SQL_RUN(database, error, "COMMIT");
    if (!sqlite3_get_autocommit(database->handle))
        SQL_RUN(database, &ignored, "ROLLBACK");
    set_relaxed(database, false, &ignored);
    return status;
}

Value sql_int(int64_t integer) {
    return (Value){VALUE_INTEGER, .integer = integer};
}

Value sql_real(double real) {
    return (Value){VALUE_REAL, .real = real};
}

Value sql_text(const char *text) {
    return text ? (Value){VALUE_TEXT, .bytes = {(const uint8_t *)text, strlen(text)}} : SQL_NULL;
}

Value sql_blob(Bytes bytes) {
    return bytes.size ? (Value){VALUE_BLOB, .bytes = bytes} : SQL_NULL;
}

static sqlite3_stmt *compile(Database *database, const char *sql) {
    for (size_t i = 0; i < database->compiled_count; i++)
        if (database->compiled[i].sql == sql)
            return database->compiled[i].statement;
    sqlite3_stmt *statement = NULL;
    if (!sqlite3_prepare_v3(database->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL))
        *APPEND(database->compiled, database->compiled_count) = (Compiled){sql, statement};
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int index, const Value *value) {
    switch (value->type) {
    case VALUE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case VALUE_REAL:
        return sqlite3_bind_double(statement, index, value->real);
    case VALUE_TEXT:
        return sqlite3_bind_text64(statement, index, (const char *)value->bytes.data,
                                   value->bytes.size, SQLITE_STATIC, SQLITE_UTF8);
    case VALUE_BLOB:
        return sqlite3_bind_blob64(statement, index, value->bytes.data, value->bytes.size,
                                   SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

/* SQLite would go on writing to a file that has lost its name, and it would all be lost. */
static Status check_in_place(Database *database, Error *error) {
    int moved = 0;
    sqlite3_file_control(database->handle, NULL, SQLITE_FCNTL_HAS_MOVED, &moved);
    database->faults += moved;
    if (moved)
        return error_set(error, STATUS_INTERNAL,
                         "the store %s has been removed or replaced while in use; export what is "
                         "to be kept, and restart toposd",
                         database->name);
    return STATUS_OK;
}

/* After a failed sync the kernel may count pages of the log as written that never were, and a
 * commit behind such a hole would not survive a power cut. So the log is first written out anew. */
static Status dispel_doubt(Database *database, Error *error) {
    if (database->doubtful)
        TRY(database_empty_log(database, error));
    database->doubtful = false;
    return STATUS_OK;
}

static Status check_before_writing(Database *database, sqlite3_stmt *statement, Error *error) {
    if (sqlite3_stmt_readonly(statement) || !sqlite3_get_autocommit(database->handle))
        return STATUS_OK;
    TRY(check_in_place(database, error));
    return dispel_doubt(database, error);
}

Query query_start(Database *database, const char *sql, const Value *values, size_t count) {
    Query query = {.database = database, .statement = compile(database, sql)};
    bool failed = !query.statement;
    for (size_t i = 0; i < count && !failed; i++)
        failed = bind_value(query.statement, (int)i + 1, &values[i]);
    if (failed ? failure(database, &query.error)
               : check_before_writing(database, query.statement, &query.error))
        query_clear(&query);
    return query;
}

bool query_next(Query *query) {
    if (!query->statement)
        return false;
    int code = sqlite3_step(query->statement);
    if (code == SQLITE_ROW)
        return true;
    if (code != SQLITE_DONE)
        failure(query->database, &query->error);
    query_clear(query);
    return false;
}

void query_clear(Query *query) {
    if (query->statement) {
        sqlite3_reset(query->statement);
        sqlite3_clear_bindings(query->statement);
    }
    query->statement = NULL;
}

Status query_finish(Query *query, Error *error) {
    query_clear(query);
    if (query->error.status)
        *error = query->error;
    return query->error.status;
}

Value query_value(Query *query, int column) {
    switch (sqlite3_column_type(query->statement, column)) {
    case SQLITE_INTEGER:
        return sql_int(query_int(query, column));
    case SQLITE_FLOAT:
        return sql_real(query_real(query, column));
    case SQLITE_TEXT:
        return sql_text(query_text(query, column));
    default:
        return sql_blob(query_blob(query, column));
    }
}

bool query_is_null(Query *query, int column) {
    return sqlite3_column_type(query->statement, column) == SQLITE_NULL;
}

int64_t query_int(Query *query, int column) {
    return sqlite3_column_int64(query->statement, column);
}

double query_real(Query *query, int column) {
    return sqlite3_column_double(query->statement, column);
}

const char *query_text(Query *query, int column) {
    return (const char *)sqlite3_column_text(query->statement, column);
}

Bytes query_blob(Query *query, int column) {
    const uint8_t *data = sqlite3_column_blob(query->statement, column);
    return (Bytes){data, data ? sqlite3_column_bytes(query->statement, column) : 0};
}

Status database_execute(Database *database, const char *sql, const Value *values, size_t count,
                        int64_t *first, Error *error) {
    Query query = query_start(database, sql, values, count);
    bool more = query_next(&query);
    if (first)
        *first = more ? query_int(&query, 0) : 0;
    while (more)
        more = query_next(&query);
    return query_finish(&query, error);
}

void database_start_sync(Database *database) {
    /* SQLite locks nothing in the log, so closing another descriptor of it drops no lock. */
    const char *path = sqlite3_filename_wal(sqlite3_db_filename(database->handle, NULL));
    int log = open(path, O_RDONLY | O_CLOEXEC);
    if (log < 0)
        return;
    sync_file_range(log, 0, 0, SYNC_FILE_RANGE_WRITE);
    close(log);
}

void database_tidy(Database *database) {
    sqlite3_db_release_memory(database->handle);
    if (database->log_pages >= TIDY_LOG_PAGES)
        move_log(database);
}

Status database_empty_log(Database *database, Error *error) {
    return sqlite3_wal_checkpoint_v2(database->handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL)
               ? failure(database, error)
               : STATUS_OK;
}

Status database_scrub(Database *database, Error *error) {
    /* secure_delete overwrites a row, but not the copies that splitting pages has left of it. */
    TRY(run_script(database, "VACUUM", error));
    return database_empty_log(database, error);
}

static Status copy_pages(Database *database, const char *copy, Error *error) {
    AUTO(Database) *target = NULL;
    TRY(database_remove(copy, error));
    TRY(open_file(copy, true, &target, error));
    sqlite3_backup *backup = sqlite3_backup_init(target->handle, "main", database->handle, "main");
    if (!backup)
        return failure(target, error);
    int code = sqlite3_backup_step(backup, -1);
    return sqlite3_backup_finish(backup) || code != SQLITE_DONE ? failure(target, error)
                                                                : STATUS_OK;
}

Status database_copy(const char *path, const char *copy, Error *error) {
    AUTO(Database) *database = NULL;
    TRY(open_file(path, false, &database, error));
    AUTO_FREE char *target = literal_path(copy);
    Status status = SQL_RUN(database, error, "VACUUM INTO ?", sql_text(target));
    if (status != STATUS_INTERNAL || copy_pages(database, copy, &(Error){0}))
        return status;
    log_line(LOG_WARNING, "copied as it is: %s", error->message);
    return STATUS_OK;
}

Status database_check(Database *database, Error *error) {
    sqlite3_db_release_memory(database->handle); /* so that it reads the file, not the cache */
    AUTO_QUERY query = QUERY(database, "PRAGMA integrity_check(1)");
    if (query_next(&query) && !text_equal(query_text(&query, 0), "ok"))
        return damaged(database, query_text(&query, 0), error);
    return query_finish(&query, error);
}
