/* Checking the names that clients send. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* An optional text of at most `limit` bytes; `what` names it in the message. */
Status name_check(const char *what, const char *text, size_t limit, Error *error);
Status name_check_place(const char *place, Error *error);
Status name_check_environment(const char *name, Error *error);
