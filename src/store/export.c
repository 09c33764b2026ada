#include "store/export.h"

#include "store/check.h"
#include "store/folder.h"

#include <math.h>
#include <sodium.h>
#include <string.h>

#define MAGIC "TOPOSENV"

enum {
    FORMAT = 1,
    LAST_FORMAT = 255, /* a higher number is damage, not a release */
    MAGIC_SIZE = sizeof MAGIC - 1,
    SUM_SIZE = 32,
    MAX_COLUMNS = 20,
};

/* ?1 says whether the history goes too. A row's place here is its table's number in the file. */
static const struct {
    int columns;
    const char *select, *insert;
} tables[] = {
    {9, "SELECT * FROM environment", "INSERT INTO environment VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"},
    {2, "SELECT * FROM option WHERE name != 'frozen'", "INSERT INTO option VALUES (?, ?)"},
    {20,
     "SELECT id, kind, state, reversal, time, robot, sequence, frames, version, judged, correct,"
     " flagged, approved, 0, strikes, link, iif(?1 OR state IN ('queued', 'held'), bytes, NULL),"
     " detail, change, report FROM batch",
     "INSERT INTO batch VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
    {3, "SELECT * FROM link", "INSERT INTO link VALUES (?, ?, ?)"},
    {2, "SELECT * FROM retraction", "INSERT INTO retraction VALUES (?, ?)"},
    {8, "SELECT * FROM version WHERE ?1 OR until IS NULL",
     "INSERT INTO version VALUES (?, ?, ?, ?, ?, ?, ?, ?)"},
    {13,
     "SELECT * FROM frame WHERE ?1 OR id IN (SELECT frame FROM hold WHERE last IS NULL)"
     " OR iif(batch IS NULL, place IS NOT NULL,"
     "  batch IN (SELECT id FROM batch WHERE state IN ('queued', 'held')))",
     "INSERT INTO frame VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
    {3, "SELECT * FROM hold WHERE ?1 OR last IS NULL", "INSERT INTO hold VALUES (?, ?, ?)"},
    {5, "SELECT * FROM receipt", "INSERT INTO receipt VALUES (?, ?, ?, ?, ?)"},
};

static void encode_value(Value value, Buffer *out) {
    BUFFER_PUT(out, uint8_t, value.type);
    if (value.type == VALUE_INTEGER)
        BUFFER_PUT(out, int64_t, value.integer);
    else if (value.type == VALUE_REAL)
        BUFFER_PUT(out, double, value.real);
    else if (value.type == VALUE_TEXT)
        buffer_append_text(out, (const char *)value.bytes.data);
    else if (value.type == VALUE_BLOB) {
        BUFFER_PUT(out, uint32_t, value.bytes.size);
        buffer_append(out, value.bytes.data, value.bytes.size);
    }
}

/* Writes what has gathered in `piece`, and empties it. */
static Status write_piece(Buffer *piece, crypto_generichash_state *sum, FILE *file, Error *error) {
    crypto_generichash_update(sum, piece->data, piece->size);
    if (fwrite(piece->data, 1, piece->size, file) != piece->size)
        return folder_failure("write", "the export", error);
    piece->size = 0;
    return STATUS_OK;
}

Status export_write(Database *store, bool history, FILE *file, Error *error) {
    crypto_generichash_state sum;
    crypto_generichash_init(&sum, NULL, 0, SUM_SIZE);
    AUTO_BUFFER piece = {0};
    buffer_append(&piece, MAGIC, MAGIC_SIZE);
    BUFFER_PUT(&piece, uint32_t, FORMAT);
    TRY(write_piece(&piece, &sum, file, error));
    Value with_history = sql_int(history);
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        const char *select = tables[table].select;
        AUTO_QUERY query = query_start(store, select, &with_history, strchr(select, '?') != NULL);
        while (query_next(&query)) {
            BUFFER_PUT(&piece, uint8_t, table);
            for (int column = 0; column < tables[table].columns; column++)
                encode_value(query_value(&query, column), &piece);
            TRY(write_piece(&piece, &sum, file, error));
        }
        TRY(query_finish(&query, error));
    }
    uint8_t digest[SUM_SIZE];
    crypto_generichash_final(&sum, digest, SUM_SIZE);
    return fwrite(digest, SUM_SIZE, 1, file) ? STATUS_OK
                                             : folder_failure("write", "the export", error);
}

static Value decode_blob(Reader *reader) {
    size_t size = READER_GET(reader, uint32_t);
    const uint8_t *data = reader_take(reader, size);
    return data ? sql_blob((Bytes){data, size}) : SQL_NULL;
}

static Value decode_value(Reader *reader) {
    switch (READER_GET(reader, uint8_t)) {
    case VALUE_NULL:
        return SQL_NULL;
    case VALUE_INTEGER:
        return sql_int(READER_GET(reader, int64_t));
    case VALUE_REAL: {
        double real = READER_GET(reader, double);
        reader->failed |= !isfinite(real);
        return sql_real(real);
    }
    case VALUE_TEXT:
        return sql_text(reader_text(reader));
    case VALUE_BLOB:
        return decode_blob(reader);
    default:
        reader->failed = true;
        return SQL_NULL;
    }
}

static Status insert_rows(Reader *reader, Database *store, Error *error) {
    while (reader->rest.size) {
        Value values[MAX_COLUMNS];
        size_t table = READER_GET(reader, uint8_t);
        if (table >= COUNT_OF(tables))
            return error_set(error, STATUS_INVALID, "it has a row of an unknown table");
        for (int column = 0; column < tables[table].columns; column++)
            values[column] = decode_value(reader);
        if (reader->failed)
            return error_set(error, STATUS_INVALID, "it has a malformed row");
        TRY(database_execute(store, tables[table].insert, values, tables[table].columns, NULL,
                             error));
    }
    return STATUS_OK;
}

/* Checks the beginning and the end, and gives the rows between them. */
static Status open_envelope(Bytes file, Reader *rows, Error *error) {
    *rows = (Reader){.rest = file};
    char magic[MAGIC_SIZE];
    reader_copy(rows, magic, MAGIC_SIZE);
    if (memcmp(magic, MAGIC, MAGIC_SIZE) != 0)
        return error_set(error, STATUS_UNSUPPORTED,
                         "this is not a Topos export; send the file that export gave, as it is");
    uint32_t format = READER_GET(rows, uint32_t);
    if (format > FORMAT && format <= LAST_FORMAT)
        return error_set(error, STATUS_UNSUPPORTED,
                         "the export is from a newer release (format %u, and this one reads up "
                         "to %d); upgrade toposd",
                         format, FORMAT);
    uint8_t digest[SUM_SIZE];
    if (format != FORMAT || rows->rest.size < SUM_SIZE ||
        crypto_generichash(digest, SUM_SIZE, file.data, file.size - SUM_SIZE, NULL, 0) ||
        memcmp(digest, file.data + file.size - SUM_SIZE, SUM_SIZE) != 0)
        return error_set(error, STATUS_INVALID,
                         "the export is cut short or altered, for its checksum does not match; "
                         "export it again, and with curl send it with --data-binary, not -d");
    rows->rest.size -= SUM_SIZE;
    return STATUS_OK;
}

Status export_read(Bytes file, Database *store, Error *error) {
    Reader rows;
    TRY(open_envelope(file, &rows, error));
    TRY(database_begin(store, true, error));
    Status status = insert_rows(&rows, store, error);
    status = database_end(store, status ? status : store_check(store, error), error);
    if (!status || status == STATUS_NO_SPACE || status == STATUS_UNAVAILABLE)
        return status;
    error->status = STATUS_INVALID;
    return error_prefix(error, "the export is damaged");
}
