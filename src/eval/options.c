#include "eval/options.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

static const Setting *find_option(const Setting *const *tables, const char *name) {
    const Setting *row = NULL;
    for (; *tables && !row; tables++)
        row = settings_find(*tables, name);
    return row;
}

/* Reads the option at `*next`, and moves past it and its value. */
static Status parse_option(const Setting *const *tables, char ***next, Options *out, Error *error) {
    AUTO_FREE char *name = text_copy(*(*next)++);
    char *equals = strchr(name, '=');
    if (equals)
        *equals = '\0';
    const Setting *row = name[1] == '-' ? find_option(tables, name + 2) : NULL;
    if (!row)
        return error_set(error, STATUS_INVALID, "there is no option %s here; see --help", name);
    if (equals || row->kind == SETTING_SWITCH)
        return setting_parse(row, out, equals ? equals + 1 : "true", error);
    if (!**next)
        return error_set(error, STATUS_INVALID, "%s needs a value", name);
    return setting_parse(row, out, *(*next)++, error);
}

Status options_parse(const Setting *const *tables, int argc, char **argv, Options *out,
                     Error *error) {
    *out = (Options){.operands.items = argv};
    for (const Setting *const *table = tables; *table; table++)
        settings_reset(*table, out);

    Paths *paths = &out->operands;
    bool ended = false;
    for (char **next = argv; next < argv + argc;) {
        if (ended || **next != '-') {
            paths->items[paths->count++] = *next++;
            continue;
        }
        if (text_equal(*next, "--")) {
            ended = true;
        } else if (text_equal(*next, "--help") || text_equal(*next, "-h")) {
            out->help = true;
        } else if (text_equal(*next, "--test")) {
            paths = &out->tests;
            paths->items = argv + out->operands.count;
        } else {
            TRY(parse_option(tables, &next, out, error));
            continue;
        }
        next++;
    }
    return STATUS_OK;
}

static void describe_row(const Setting *row, FILE *file) {
    AUTO_FREE char *option = text_swap(text_copy(row->name), '_', '-');
    fprintf(file, "  --%s", option);
    if (row->kind == SETTING_CHOICE)
        for (const char *const *choice = row->choices; *choice; choice++)
            fprintf(file, "%c%s", choice == row->choices ? ' ' : '|', *choice);
    else if (row->kind != SETTING_SWITCH)
        fputs(row->kind == SETTING_TEXT ? " TEXT" : " NUMBER", file);
    if (row->kind != SETTING_SWITCH && *row->initial)
        fprintf(file, "  (default: %s)", row->initial);
    fprintf(file, "\n      %s\n", row->help);
}

void options_describe(const Setting *const *tables, FILE *file) {
    for (; *tables; tables++)
        for (const Setting *row = *tables; row->name; row++)
            describe_row(row, file);
}
