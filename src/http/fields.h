/* Typed reading of a JSON object's fields, or of a URL's parameters.
 *
 * A field that is absent or null gives the fallback. So does one of the wrong type, and the first
 * such fault is kept, so that one fields_check() after many reads is enough. */
#pragma once

#include "base/clock.h"

#include <jansson.h>
#include <stdbool.h>

typedef struct {
    json_t *object; /* borrowed; NULL has no fields */
    bool in_url;    /* its values are texts, or true for a name alone */
    Error error;
} Fields;

/* Is `word` among the words of `list`, which are separated by spaces or commas? NULL has none. */
bool words_include(const char *list, const char *word);

/* The fields of `value`, which is a fault unless it is an object with only the names listed. */
Fields fields_of(json_t *value, const char *names);

/* Makes a fault of any field that is not listed. */
void fields_allow(Fields *fields, const char *names);
void fields_require(Fields *fields, const char *name);

Status fields_check(const Fields *fields, Error *error);

/* Records that the field is not what it must be, such as "a list of ids". */
void field_refuse(Fields *fields, const char *name, const char *expected);

json_t *field_value(const Fields *fields, const char *name);
const char *field_text(Fields *fields, const char *name);
double field_number(Fields *fields, const char *name, double fallback);
/* Never negative, but for the fallback. */
int64_t field_count(Fields *fields, const char *name, int64_t fallback);
bool field_switch(Fields *fields, const char *name, bool fallback);
/* TIME_NONE if absent. */
Time field_time(Fields *fields, const char *name);
/* The index among `choices`, which end with NULL, or -1 if absent. */
int field_choice(Fields *fields, const char *name, const char *const *choices);
json_t *field_array(Fields *fields, const char *name);

/* Is it a whole number that is not negative? */
bool number_to_count(double number, int64_t *out);
