#include "output.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

void output_line(const char *format, ...) {
    AUTO_FREE char *text = TEXT_FORMATTED(format);
    text_make_printable(text);
    puts(text);
}

void output_note(const char *format, ...) {
    AUTO_FREE char *text = TEXT_FORMATTED(format);
    text_make_printable(text);
    fflush(stdout);
    fprintf(stderr, "%stoposctl: %s\n", isatty(STDERR_FILENO) ? CLEAR_LINE : "", text);
}

void output_json(const json_t *json, bool one_line) {
    size_t flags = one_line ? 0 : JSON_INDENT(2);
    /* Terminals obey some control characters that JSON lets through. */
    json_dumpf(json, stdout, flags | (isatty(STDOUT_FILENO) ? JSON_ENSURE_ASCII : 0));
    putchar('\n');
}

void output_progress(const char *doing, size_t done, size_t total) {
    static const char bar[] = "##############################";
    const int width = sizeof bar - 1;
    if (!isatty(STDERR_FILENO))
        return;
    if (done < total)
        fprintf(stderr, CLEAR_LINE "%s [%-*.*s] %zu of %zu frames", doing, width,
                (int)(width * done / total), bar, done, total);
    else
        fputs(CLEAR_LINE, stderr);
}

void sheet_add(Sheet *sheet, const char *format, ...) {
    char *text = TEXT_FORMATTED(format);
    text_make_printable(text);
    *APPEND(sheet->cells, sheet->count) = text;
}

static bool is_numeric(const Sheet *sheet, size_t column) {
    bool digits = false;
    for (size_t i = sheet->columns + column; i < sheet->count; i += sheet->columns) {
        if (sheet->cells[i][strspn(sheet->cells[i], "0123456789.%+-")])
            return false;
        digits |= strpbrk(sheet->cells[i], "0123456789") != NULL;
    }
    return digits;
}

void sheet_print(Sheet *sheet) {
    AUTO_FREE int *widths = NEW(int, sheet->columns);
    AUTO_FREE bool *numeric = NEW(bool, sheet->columns);
    for (size_t column = 0; column < sheet->columns; column++) {
        numeric[column] = is_numeric(sheet, column);
        for (size_t i = column; i < sheet->count; i += sheet->columns)
            if (text_width(sheet->cells[i]) > widths[column])
                widths[column] = text_width(sheet->cells[i]);
    }
    /* Spaces are owed until something follows them, so that no line ends in any. */
    for (size_t first = 0; first < sheet->count; first += sheet->columns) {
        int owed = 0;
        for (size_t column = 0; column < sheet->columns; column++) {
            AUTO_FREE char *cell = sheet->cells[first + column];
            int padding = widths[column] - text_width(cell);
            owed += numeric[column] ? padding : 0;
            if (*cell)
                printf("%*s%s", owed, "", cell);
            owed = (*cell ? 0 : owed) + (numeric[column] ? 0 : padding) + 2;
        }
        putchar('\n');
    }
    free(sheet->cells);
    *sheet = (Sheet){0};
}

char *format_value(const json_t *value) {
    if (json_is_string(value))
        return text_copy(json_string_value(value));
    if (json_is_integer(value))
        return text_format("%lld", json_integer_value(value));
    if (json_is_real(value))
        return text_format("%g", json_real_value(value));
    if (json_is_boolean(value))
        return text_copy(json_is_true(value) ? "yes" : "no");
    if (!json_array_size(value))
        return text_copy("-");
    Buffer list = {0};
    for (size_t i = 0; i < json_array_size(value); i++) {
        AUTO_FREE char *item = format_value(json_array_get(value, i));
        buffer_append_format(&list, "%s%s", i ? ", " : "", item);
    }
    buffer_append(&list, "", 1);
    return (char *)list.data;
}

char *format_percent(const json_t *share) {
    return text_format("%.1f%%", 100 * json_number_value(share));
}

char *format_time(const json_t *time) {
    AUTO_FREE char *text = format_value(time);
    return text_format("%.*sZ", (int)strcspn(text, ".Z"), text);
}

static void add_field(Sheet *sheet, const json_t *object, const Field *field) {
    const json_t *value = json_object_get(object, field->key);
    bool plain = !field->format || !value || json_is_null(value);
    AUTO_FREE char *text = plain ? format_value(value) : field->format(value);
    sheet_add(sheet, "%s", text);
}

static void add_heading(Sheet *sheet, const Field *field) {
    sheet_add(sheet, "%s", field->heading ? field->heading : field->key);
}

void output_table(const json_t *items, const Field *fields, const char *if_empty) {
    if (!json_array_size(items)) {
        if (if_empty)
            output_line("%s", if_empty);
        return;
    }
    Sheet sheet = {0};
    for (; fields[sheet.columns].key; sheet.columns++)
        add_heading(&sheet, &fields[sheet.columns]);
    for (size_t i = 0; i < json_array_size(items); i++)
        for (const Field *field = fields; field->key; field++)
            add_field(&sheet, json_array_get(items, i), field);
    sheet_print(&sheet);
}

void output_record(const json_t *object, const Field *fields) {
    Sheet sheet = {.columns = 2};
    for (const Field *field = fields; field->key; field++) {
        add_heading(&sheet, field);
        add_field(&sheet, object, field);
    }
    sheet_print(&sheet);
}

const char *member_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

long long member_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

void member_add(json_t *object, const char *key, long long amount) {
    json_object_set_new(object, key, json_integer(member_integer(object, key) + amount));
}
