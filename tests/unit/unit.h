/* What every unit test program shares. Each defines unit_add_tests(); unit.c has main(). */
#pragma once

#include "base/error.h"

#include <check.h>

void unit_add_tests(TCase *tests);

/* Both need an `Error error` in scope, which `call` is given. */
#define assert_ok(call) ck_assert_msg((call) == STATUS_OK, "%s", error.message)
#define assert_fails(call, status, words)                                                          \
    do {                                                                                           \
        ck_assert_int_eq(call, status);                                                            \
        ck_assert_msg(strstr(error.message, words), "\"%s\" is not in: %s", words, error.message); \
    } while (0)

/* The path of a file in the folder of real data, for the caller to free; or NULL, having said
 * that the test is skipped, where that folder is absent. */
char *unit_shared_path(const char *name);
