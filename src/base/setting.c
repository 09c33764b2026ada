#include "base/setting.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Each word at an odd index means true. */
static const char *const switch_words[] = {"false", "true", "no", "yes", "off",
                                           "on",    "0",    "1",  NULL};

static int plain(char letter) {
    return letter == '-' ? '_' : tolower((unsigned char)letter);
}

static bool same_word(const char *a, const char *b) {
    for (; *a && plain(*a) == plain(*b); a++)
        b++;
    return !*a && !*b;
}

static int find_word(const char *const *words, const char *word) {
    for (int i = 0; words[i]; i++)
        if (same_word(words[i], word))
            return i;
    return -1;
}

void settings_reset(const Setting *table, void *target) {
    Error error;
    for (const Setting *row = table; row->name; row++)
        if (setting_parse(row, target, row->initial, &error))
            abort();
}

const Setting *settings_find(const Setting *table, const char *name) {
    for (const Setting *row = table; row->name; row++)
        if (same_word(row->name, name))
            return row;
    return NULL;
}

static Status parse_choice(const Setting *row, int *field, const char *text, Error *error) {
    int index = find_word(row->choices, text);
    if (index >= 0) {
        *field = index;
        return STATUS_OK;
    }
    char list[256] = "";
    for (const char *const *choice = row->choices; *choice; choice++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", *list ? ", " : "",
                 *choice);
    return error_set(error, STATUS_INVALID, "%s must be one of %s, not \"%s\"", row->name, list,
                     text);
}

static Status parse_number(const Setting *row, void *field, const char *text, Error *error) {
    bool whole = row->kind == SETTING_INTEGER, automatic = row->kind == SETTING_AUTOMATIC;
    double value = SETTING_AUTO;
    if (!(automatic && same_word(text, "auto")) &&
        !(text_to_number(text, &value) && value >= row->least && value <= row->most &&
          (!whole || value == floor(value))))
        return error_set(error, STATUS_INVALID, "%s must be %s from %.15g to %.15g, not \"%s\"",
                         row->name,
                         whole       ? "a whole number"
                         : automatic ? "auto or a number"
                                     : "a number",
                         row->least, row->most, text);
    if (whole)
        *(int64_t *)field = (int64_t)value;
    else
        *(double *)field = value;
    return STATUS_OK;
}

Status setting_parse(const Setting *row, void *target, const char *text, Error *error) {
    void *field = (char *)target + row->offset;
    switch (row->kind) {
    case SETTING_SWITCH:
        if (find_word(switch_words, text) < 0)
            return error_set(error, STATUS_INVALID, "%s must be true or false, not \"%s\"",
                             row->name, text);
        *(bool *)field = find_word(switch_words, text) % 2;
        return STATUS_OK;
    case SETTING_CHOICE:
        return parse_choice(row, field, text, error);
    case SETTING_TEXT:
        if (strlen(text) >= SETTING_TEXT_SIZE)
            return error_set(error, STATUS_INVALID, "%s is longer than %d bytes", row->name,
                             SETTING_TEXT_SIZE - 1);
        memcpy(field, text, strlen(text) + 1);
        return STATUS_OK;
    default:
        return parse_number(row, field, text, error);
    }
}

char *setting_format(const Setting *row, const void *target) {
    const void *field = (const char *)target + row->offset;
    switch (row->kind) {
    case SETTING_SWITCH:
        return text_copy(switch_words[*(const bool *)field]);
    case SETTING_CHOICE:
        return text_copy(row->choices[*(const int *)field]);
    case SETTING_TEXT:
        return text_copy(field);
    case SETTING_INTEGER:
        return text_format("%lld", (long long)*(const int64_t *)field);
    default: {
        double value = *(const double *)field;
        if (row->kind == SETTING_AUTOMATIC && value == SETTING_AUTO)
            return text_copy("auto");
        AUTO_FREE char *brief = text_format("%.15g", value);
        return strtod(brief, NULL) == value ? TAKE(brief) : text_format("%.17g", value);
    }
    }
}

const Setting *settings_differ(const Setting *table, const void *a, const void *b) {
    for (const Setting *row = table; row->name; row++) {
        AUTO_FREE char *first = setting_format(row, a), *second = setting_format(row, b);
        if (!text_equal(first, second))
            return row;
    }
    return NULL;
}
