#include "service/names.h"

#include "base/text.h"
#include "service/environment.h"

#include <string.h>

Status name_check(const char *what, const char *text, size_t limit, Error *error) {
    if (text && strlen(text) > limit)
        return error_set(error, STATUS_INVALID, "the %s is longer than %zu bytes", what, limit);
    if (text && !text_is_utf8(text, strlen(text)))
        return error_set(error, STATUS_INVALID, "the %s is not UTF-8", what);
    return STATUS_OK;
}

Status name_check_place(const char *place, Error *error) {
    TRY(name_check("place's name", place, NAME_MAX_BYTES, error));
    AUTO_FREE char *trimmed = text_trim(place ? place : "");
    if (!*trimmed)
        return error_set(error, STATUS_INVALID, "the place has no name; give it one");
    return STATUS_OK;
}

Status name_check_environment(const char *name, Error *error) {
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    if (!length || name[length] || length > ENVIRONMENT_NAME_MAX)
        return error_set(error, STATUS_INVALID,
                         "an environment's name is 1 to %d letters, digits, - and _, not \"%s\"",
                         ENVIRONMENT_NAME_MAX, name);
    return STATUS_OK;
}
