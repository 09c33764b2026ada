/* Tables as spreadsheets and people save them: UTF-8, with commas, semicolons or tabs between the
 * cells, and perhaps a title above the header. The only user of libcsv. */
#pragma once

#include "base/bytes.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/pose.h"

/* A list of columns ends with one that has no name. Other columns in the file are ignored. */
typedef struct {
    const char *name; /* in lower case; the header may have any case */
    bool required;    /* in the header, and filled in every row */
} Column;

typedef struct {
    char *const *cells; /* one for each column, trimmed; "" where it is empty or absent */
    const Column *columns;
    size_t line;
    bool decimal_commas; /* "1,234" is known to be a fraction in this table */
} Row;

typedef Status RowVisitor(void *context, const Row *row, Error *error);

/* Calls `visit` for each row that is not empty. A failure names the file and the line. A table
 * without rows is refused. */
Status table_read(const char *path, const Column *columns, RowVisitor *visit, void *context,
                  Error *error);

/* Reads a whole text file without its byte order mark, and ends it with a NUL that is not
 * counted. Fails, naming the file, if it is not UTF-8. */
Status table_load_text(const char *path, Buffer *out, Error *error);

/* Reads seconds, minutes:seconds, hours:minutes:seconds or RFC 3339; TIME_NONE if empty. */
Status row_time(const Row *row, size_t column, Time *out, Error *error);
/* Reads x, y and theta from three columns in a row. Theta may be empty, or all three may. */
Status row_pose(const Row *row, size_t x_column, Pose *out, Error *error);

/* One quoted CSV field, which a spreadsheet takes as text and never as a formula. */
void table_write_text(FILE *file, const char *text);
