/* Tables of named values. A row gives one field of a struct its parsing, limits, default and help,
 * whether the value comes from JSON, an INI file or a command line. */
#pragma once

#include "base/error.h"

#include <stddef.h>

enum {
    SETTING_TEXT_SIZE = 1024
};
#define SETTING_AUTO (-1.0)

typedef enum {
    SETTING_SWITCH,    /* bool */
    SETTING_INTEGER,   /* int64_t from `least` to `most` */
    SETTING_NUMBER,    /* double from `least` to `most` */
    SETTING_AUTOMATIC, /* the same, or SETTING_AUTO for "auto" */
    SETTING_CHOICE,    /* an enum: the index among `choices` */
    SETTING_TEXT,      /* char[SETTING_TEXT_SIZE] */
} SettingKind;

/* A table ends with a row that has no name. */
typedef struct {
    const char *name;
    SettingKind kind;
    size_t offset;
    const char *initial; /* the default, as it would be typed */
    const char *help;
    double least, most;
    const char *const *choices; /* ends with NULL */
} Setting;

static inline double setting_or(double value, double automatic) {
    return value == SETTING_AUTO ? automatic : value;
}

/* Gives every field of `target` its default. */
void settings_reset(const Setting *table, void *target);

/* The row of that name in any letter case, with '-' for '_' if need be, or NULL. */
const Setting *settings_find(const Setting *table, const char *name);

/* Sets the field, or fails with what it accepts and leaves it as it was. */
Status setting_parse(const Setting *row, void *target, const char *text, Error *error);

/* Text that setting_parse() reads as the field's exact value. The caller frees it. */
char *setting_format(const Setting *row, const void *target);

/* The first row of `table` in which the two differ, or NULL. */
const Setting *settings_differ(const Setting *table, const void *a, const void *b);
