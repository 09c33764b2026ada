/* Allocation and scoped release.
 *
 * Bookkeeping is allocated with the functions that end the process when memory runs out: what is
 * acknowledged is on disk, so a restart loses nothing. Buffers that input can make large (bodies,
 * pixels, matrices) come from memory_try(), whose failure becomes a refusal. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

/* Zeroed memory for `count` items. Never NULL, even for none. */
void *memory_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* Memory that is not zeroed, or NULL with `error` set to STATUS_UNAVAILABLE. */
void *memory_try(size_t count, size_t size, Error *error);

/* Makes room for a zeroed item at index `count`, in an array that only this function has sized. */
void *memory_grow(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

#define NEW(Type, count) ((Type *)memory_allocate(count, sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Adds a zeroed item to a growing array that began as NULL, and gives its address. */
#define APPEND(array, count) \
    ((array) = memory_grow(array, count, sizeof *(array)), &(array)[(count)++])

/* `AUTO_FREE char *text = ...` is freed when it leaves scope. */
#define AUTO_FREE __attribute__((cleanup(memory_release)))
void memory_release(void *address_of_pointer);

/* After DEFINE_AUTO(Bank, bank_free), `AUTO(Bank) *bank = ...` is freed when it leaves scope. */
#define AUTO(Type) __attribute__((cleanup(auto_release_##Type))) Type
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them */
#define DEFINE_AUTO(Type, release)                                                    \
    __attribute__((unused)) static inline void auto_release_##Type(Type *const *it) { \
        if (*it)                                                                      \
            release(*it);                                                             \
    }                                                                                 \
    struct auto_release_##Type
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_AUTO(FILE, fclose);

/* Gives up an AUTO pointer to a new owner. */
#define TAKE(pointer)                          \
    ({                                         \
        __typeof__(pointer) taken = (pointer); \
        (pointer) = NULL;                      \
        taken;                                 \
    })
