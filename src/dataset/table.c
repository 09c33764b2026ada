/* The text is split with each delimiter in turn; the right one is the first that gives a row with
 * every required column's name, and that row is the header. */
#include "dataset/table.h"

#include "base/memory.h"
#include "base/text.h"

#include <csv.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_FILE_BYTES = 256 << 20,
    MAX_COLUMNS = 8
};
#define ABSENT SIZE_MAX
#define DIGITS "0123456789"

typedef struct {
    size_t first, count; /* of its cells */
    size_t line;
} Record;

typedef struct {
    char **cells;
    size_t cell_count;
    Record *records; /* none is empty */
    size_t record_count;
    Record open; /* the record being read */
    size_t line;
} Grid;

static void grid_free(Grid *grid) {
    for (size_t i = 0; i < grid->cell_count; i++)
        free(grid->cells[i]);
    free(grid->cells);
    free(grid->records);
    free(grid);
}
DEFINE_AUTO(Grid, grid_free);

static void end_cell(void *text, size_t size, void *context) {
    Grid *grid = context;
    char *cell = text_trim(size ? text : "");
    *APPEND(grid->cells, grid->cell_count) = cell;
    if (*cell)
        grid->open.count = grid->cell_count - grid->open.first;
}

static void end_record(int terminator, void *context) {
    (void)terminator;
    Grid *grid = context;
    if (grid->open.count)
        *APPEND(grid->records, grid->record_count) = grid->open;
    grid->open = (Record){.first = grid->cell_count, .line = grid->line + 1};
}

/* If this could fail, libcsv would stop within a line. */
static void *resize_cell(void *cell, size_t size) {
    return memory_resize(cell, size, 1);
}

/* Lines are fed one at a time, so that records know theirs. If the grid's open record does not
 * start after the last line, a quote was never closed. */
static Grid *grid_split(Bytes text, char delimiter) {
    Grid *grid = NEW(Grid, 1);
    grid->open.line = 1;
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_realloc_func(&parser, resize_cell);
    csv_set_delim(&parser, delimiter);
    while (text.size) {
        Bytes line = bytes_take_line(&text);
        grid->line++;
        csv_parse(&parser, line.data, line.size, end_cell, end_record, grid);
        csv_parse(&parser, "\n", 1, end_cell, end_record, grid);
    }
    csv_free(&parser);
    return grid;
}

static size_t find_cell(const Grid *grid, const Record *record, const char *name, size_t from) {
    for (size_t i = from; i < record->count; i++)
        if (!strcasecmp(grid->cells[record->first + i], name))
            return i;
    return ABSENT;
}

static bool is_header(const Grid *grid, const Record *record, const Column *columns) {
    for (const Column *column = columns; column->name; column++)
        if (column->required && find_cell(grid, record, column->name, 0) == ABSENT)
            return false;
    return true;
}

/* Could the commas of "12,345" be separating thousands? */
static bool is_grouped(const char *cell) {
    cell += *cell == '-' || *cell == '+';
    size_t whole = strspn(cell, DIGITS);
    return whole >= 1 && whole <= 3 && *cell != '0' && cell[whole] == ',' &&
           strspn(cell + whole + 1, DIGITS) == 3 && !cell[whole + 4];
}

static char *with_decimal_point(const char *cell) {
    char *copy = text_copy(cell), *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    return copy;
}

static bool has_decimal_commas(const Grid *grid) {
    for (size_t i = 0; i < grid->cell_count; i++) {
        if (!strchr(grid->cells[i], ',') || is_grouped(grid->cells[i]))
            continue;
        AUTO_FREE char *cell = with_decimal_point(grid->cells[i]);
        if (text_to_number(cell, &(double){0}))
            return true;
    }
    return false;
}

static Status pick_cells(const Grid *grid, const Record *header, const Record *record,
                         const Column *columns, char **cells, Error *error) {
    if (record->count > header->count)
        return error_set(error, STATUS_INVALID,
                         "it has %zu cells, but the header has %zu; put quotes around any cell "
                         "that has the separator in it",
                         record->count, header->count);
    for (size_t c = 0; columns[c].name; c++) {
        const char *name = columns[c].name;
        size_t at = find_cell(grid, header, name, 0);
        if (at != ABSENT && find_cell(grid, header, name, at + 1) != ABSENT)
            return error_set(error, STATUS_INVALID, "the header has two columns named %s", name);
        cells[c] = at < record->count ? grid->cells[record->first + at] : "";
        if (columns[c].required && !*cells[c])
            return error_set(error, STATUS_INVALID, "it has no %s", name);
        if (strchr(cells[c], '\n'))
            return error_set(error, STATUS_INVALID,
                             "its %s runs over several lines; is a quote missing?", name);
    }
    return STATUS_OK;
}

static Status visit_rows(const Grid *grid, const Record *header, bool semicolons,
                         const Column *columns, RowVisitor *visit, void *context, Error *error) {
    if (grid->open.line <= grid->line)
        return error_set(error, STATUS_INVALID, "line %zu: a quote is never closed",
                         grid->open.line);
    char *cells[MAX_COLUMNS];
    Row row = {cells, columns, 0, semicolons || has_decimal_commas(grid)};
    for (const Record *record = header + 1; record < grid->records + grid->record_count; record++) {
        /* Files that were joined repeat their header. */
        if (record->count == header->count && is_header(grid, record, columns)) {
            header = record;
            continue;
        }
        row.line = record->line;
        if (pick_cells(grid, header, record, columns, cells, error) || visit(context, &row, error))
            return error_prefix(error, "line %zu", row.line);
    }
    return row.line ? STATUS_OK : error_set(error, STATUS_INVALID, "no rows follow the header");
}

static Status refuse_header(const Column *columns, Error *error) {
    AUTO_BUFFER names = {0};
    for (const Column *column = columns; column->name; column++)
        if (column->required)
            buffer_append_format(&names, "%s%s", names.size ? "," : "", column->name);
    return error_set(error, STATUS_INVALID,
                     "no header names the columns; it needs a line such as \"%.*s\"",
                     (int)names.size, (const char *)names.data);
}

static Status table_parse(Bytes text, const Column *columns, RowVisitor *visit, void *context,
                          Error *error) {
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        AUTO(Grid) *grid = grid_split(text, *delimiter);
        for (size_t r = 0; r < grid->record_count; r++)
            if (is_header(grid, &grid->records[r], columns))
                return visit_rows(grid, &grid->records[r], *delimiter == ';', columns, visit,
                                  context, error);
    }
    return refuse_header(columns, error);
}

Status table_load_text(const char *path, Buffer *out, Error *error) {
    TRY(buffer_append_file(out, path, MAX_FILE_BYTES, error));
    if (!text_is_utf8((const char *)out->data, out->size))
        return error_set(error, STATUS_INVALID,
                         "%s is not UTF-8 text; save it as UTF-8 (in a spreadsheet, as CSV UTF-8)",
                         path);
    Bytes text = bytes_without_mark(buffer_bytes(out));
    memmove(out->data, text.data, out->size = text.size);
    buffer_append(out, "", 1);
    out->size--;
    return STATUS_OK;
}

Status table_read(const char *path, const Column *columns, RowVisitor *visit, void *context,
                  Error *error) {
    AUTO_BUFFER text = {0};
    TRY(table_load_text(path, &text, error));
    if (table_parse(buffer_bytes(&text), columns, visit, context, error))
        return error_prefix(error, "%s", path);
    return STATUS_OK;
}

static Status row_number(const Row *row, size_t column, double *out, Error *error) {
    const char *name = row->columns[column].name, *cell = row->cells[column];
    if (!row->decimal_commas && is_grouped(cell))
        return error_set(error, STATUS_INVALID,
                         "the comma in %s \"%s\" could mark thousands or a fraction; write it "
                         "with a point, or with no separator",
                         name, cell);
    AUTO_FREE char *pointed = with_decimal_point(cell);
    if (!text_to_number(pointed, out))
        return error_set(error, STATUS_INVALID, "%s \"%s\" is not a plain number, such as 1234.5",
                         name, cell);
    return STATUS_OK;
}

/* Reads 1:05 or 0:01:05.5, as video players show them. */
static bool read_timecode(const char *cell, double *seconds) {
    double minutes = 0;
    for (int fields = 0; fields < 2 && cell[strspn(cell, DIGITS)] == ':' && *cell != ':';
         fields++) {
        minutes = minutes * 60 + strtod(cell, NULL);
        cell = strchr(cell, ':') + 1;
    }
    AUTO_FREE char *pointed = with_decimal_point(cell);
    if (strspn(cell, DIGITS) != 2 || !text_to_number(pointed, seconds) || *seconds >= 60)
        return false;
    *seconds += 60 * minutes;
    return true;
}

Status row_time(const Row *row, size_t column, Time *out, Error *error) {
    const char *cell = row->cells[column];
    double seconds;
    *out = TIME_NONE;
    if (!*cell)
        return STATUS_OK;
    if (!cell[strspn(cell, DIGITS ".,")])
        TRY(row_number(row, column, &seconds, error));
    else if (!strchr(cell, ':') || !read_timecode(cell, &seconds))
        return time_parse(cell, out, error);
    return time_from_seconds(seconds, out, error);
}

Status row_pose(const Row *row, size_t x_column, Pose *out, Error *error) {
    char *const *cells = row->cells + x_column;
    *out = (Pose){.known = *cells[0] || *cells[1] || *cells[2]};
    if (!out->known)
        return STATUS_OK;
    if (!*cells[0] || !*cells[1])
        return error_set(error, STATUS_INVALID, "a pose needs both x and y");
    TRY(row_number(row, x_column, &out->x, error));
    TRY(row_number(row, x_column + 1, &out->y, error));
    return *cells[2] ? row_number(row, x_column + 2, &out->theta, error) : STATUS_OK;
}

void table_write_text(FILE *file, const char *text) {
    const char *start = text + strspn(text, " \t\r\n");
    AUTO_FREE char *safe = text_format("%s%s", *start && strchr("=+-@", *start) ? "'" : "", text);
    csv_fwrite(file, safe, strlen(safe));
}
