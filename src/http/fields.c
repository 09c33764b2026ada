#include "http/fields.h"

#include "base/memory.h"
#include "base/setting.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

bool words_include(const char *list, const char *word) {
    size_t wanted = strlen(word);
    while (list && *(list += strspn(list, " ,"))) {
        size_t length = strcspn(list, " ,");
        if (length == wanted && !memcmp(list, word, length))
            return true;
        list += length;
    }
    return false;
}

static const char *noun(const Fields *fields) {
    return fields->in_url ? "parameter" : "field";
}

Fields fields_of(json_t *value, const char *names) {
    Fields fields = {.object = value};
    if (json_is_object(value))
        fields_allow(&fields, names);
    else
        error_format(&fields.error, STATUS_INVALID, "it must be an object, with fields among: %s",
                     names);
    return fields;
}

void fields_allow(Fields *fields, const char *names) {
    const char *name;
    json_t *value;
    json_object_foreach(fields->object, name, value) {
        if (!fields->error.status && !words_include(names, name))
            error_format(&fields->error, STATUS_INVALID, "unknown %s \"%.80s\"; %s%s", noun(fields),
                         name, names ? "the known ones are: " : "this call takes none",
                         names ? names : "");
    }
}

void fields_require(Fields *fields, const char *name) {
    if (!fields->error.status && !field_value(fields, name))
        error_format(&fields->error, STATUS_INVALID, "the %s \"%s\" is missing", noun(fields),
                     name);
}

Status fields_check(const Fields *fields, Error *error) {
    if (fields->error.status)
        *error = fields->error;
    return fields->error.status;
}

void field_refuse(Fields *fields, const char *name, const char *expected) {
    if (fields->error.status)
        return;
    json_t *value = json_object_get(fields->object, name);
    AUTO_FREE char *given =
        json_is_array(value) || json_is_object(value) || (fields->in_url && json_is_true(value))
            ? NULL
            : json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    error_format(&fields->error, STATUS_INVALID, "the %s \"%s\" must be %s%s%.80s", noun(fields),
                 name, expected, given ? ", not " : "", given ? given : "");
}

json_t *field_value(const Fields *fields, const char *name) {
    json_t *value = json_object_get(fields->object, name);
    return json_is_null(value) ? NULL : value;
}

const char *field_text(Fields *fields, const char *name) {
    json_t *value = field_value(fields, name);
    if (value && !json_is_string(value))
        field_refuse(fields, name, fields->in_url ? "given a value" : "a text in quotes");
    /* A form or a script leaves a parameter empty when it has nothing to say. */
    return fields->in_url && !json_string_length(value) ? NULL : json_string_value(value);
}

static bool read_number(const Fields *fields, json_t *value, double *out) {
    *out = json_number_value(value);
    return fields->in_url ? json_is_string(value) && text_to_number(json_string_value(value), out)
                          : json_is_number(value);
}

double field_number(Fields *fields, const char *name, double fallback) {
    json_t *value = field_value(fields, name);
    double number = fallback;
    if (!value || read_number(fields, value, &number))
        return number;
    field_refuse(fields, name, "a number");
    return fallback;
}

bool number_to_count(double number, int64_t *out) {
    if (!(number >= 0 && number <= 0x1p53 && number == floor(number)))
        return false;
    *out = (int64_t)number;
    return true;
}

int64_t field_count(Fields *fields, const char *name, int64_t fallback) {
    json_t *value = field_value(fields, name);
    double number;
    int64_t count = fallback;
    if (value && !(read_number(fields, value, &number) && number_to_count(number, &count)))
        field_refuse(fields, name, "a whole number from 0");
    return count;
}

/* Reads a text as a setting of that kind would be. */
static void read_as_setting(Fields *fields, const Setting *row, void *out) {
    const char *text = json_string_value(field_value(fields, row->name));
    if (!fields->error.status)
        setting_parse(row, out, text ? text : "", &fields->error);
}

bool field_switch(Fields *fields, const char *name, bool fallback) {
    json_t *value = field_value(fields, name);
    if (json_is_boolean(value))
        return json_is_true(value);
    if (value && fields->in_url)
        read_as_setting(fields, &(Setting){.name = name, .kind = SETTING_SWITCH}, &fallback);
    else if (value)
        field_refuse(fields, name, "true or false");
    return fallback;
}

int field_choice(Fields *fields, const char *name, const char *const *choices) {
    int choice = -1;
    if (field_text(fields, name))
        read_as_setting(
            fields, &(Setting){.name = name, .kind = SETTING_CHOICE, .choices = choices}, &choice);
    return choice;
}

Time field_time(Fields *fields, const char *name) {
    json_t *value = field_value(fields, name);
    Time time = TIME_NONE;
    if (!value || fields->error.status)
        return time;
    if (json_is_number(value)) {
        time_from_seconds(json_number_value(value), &time, &fields->error);
    } else if (json_is_string(value)) {
        /* In a URL, the plus of an offset such as +01:00 arrives as a space. */
        AUTO_FREE char *text = text_copy(json_string_value(value));
        char *space = strrchr(text, ' ');
        if (fields->in_url && space && memchr(text, ':', space - text))
            *space = '+';
        time_parse(text, &time, &fields->error);
    } else {
        field_refuse(fields, name, "a time in RFC 3339, or seconds since 1970");
        return time;
    }
    if (fields->error.status)
        error_prefix(&fields->error, "the %s \"%s\"", noun(fields), name);
    return time;
}

json_t *field_array(Fields *fields, const char *name) {
    json_t *value = field_value(fields, name);
    if (!value || json_is_array(value))
        return value;
    field_refuse(fields, name, "a list");
    return NULL;
}
