/* What people read. All text passes through here, and loses its control characters on the way. */
#pragma once

#include "base/bytes.h"

#include <jansson.h>

#define PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* A line of the result, on standard output. */
void output_line(const char *format, ...) PRINTF(1);
/* A line about the run, on standard error. */
void output_note(const char *format, ...) PRINTF(1);
void output_json(const json_t *json, bool one_line);

/* Draws a bar if standard error is a terminal, and removes it when all is done. */
void output_progress(const char *doing, size_t done, size_t total);

/* Cells, row by row, that are printed in aligned columns. Numbers align to the right. */
typedef struct {
    size_t columns;
    char **cells;
    size_t count;
} Sheet;

void sheet_add(Sheet *sheet, const char *format, ...) PRINTF(2);
/* Also frees the cells. */
void sheet_print(Sheet *sheet);

/* A member of a JSON object as a column. A list of fields ends with one that has no key. */
typedef struct {
    const char *key;
    const char *heading;                  /* NULL for the key */
    char *(*format)(const json_t *value); /* NULL for format_value(); not given nulls */
} Field;

/* Each gives text for the caller to free. */
char *format_value(const json_t *value);
char *format_percent(const json_t *share);
char *format_time(const json_t *time);

/* A row for each item, under headings; or `if_empty`, where that is not NULL. */
void output_table(const json_t *items, const Field *fields, const char *if_empty);
/* A line for each field. */
void output_record(const json_t *object, const Field *fields);

/* Members that may be absent: "" and 0 then. */
const char *member_text(const json_t *object, const char *key);
long long member_integer(const json_t *object, const char *key);
/* Adds to a member that counts something. */
void member_add(json_t *object, const char *key, long long amount);

/* For "%lld frame%s". */
#define PLURAL(count) (long long)(count), (count) == 1 ? "" : "s"
