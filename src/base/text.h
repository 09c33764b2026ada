/* UTF-8 text, and the rule for when two names are one. The only user of utf8proc.
 * Every returned text is the caller's to free. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A copy; NULL for NULL. */
char *text_copy(const char *text);
char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *text_vformat(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

/* Within a function that takes `format, ...`: the text that those give. */
#define TEXT_FORMATTED(format)                             \
    ({                                                     \
        va_list arguments;                                 \
        va_start(arguments, format);                       \
        char *formatted = text_vformat(format, arguments); \
        va_end(arguments);                                 \
        formatted;                                         \
    })

/* Changes every `from` in the text to `to`, and returns the same text. */
char *text_swap(char *text, char from, char to);

/* Is it valid UTF-8, with no NUL? */
bool text_is_utf8(const char *text, size_t size);

/* Are both NULL, or the same bytes? */
bool text_equal(const char *a, const char *b);

/* FNV-1a, which stored models hold, and so must not change. NULL counts as empty. */
uint32_t text_hash(const char *text);

/* Replaces control characters and bytes that are not UTF-8 with '?', so that the text can go to
 * a log or a terminal. */
void text_make_printable(char *text);

/* Columns that the text takes on a terminal. */
int text_width(const char *text);

/* Without outer white space. */
char *text_trim(const char *text);

/* Names that differ only in letter case, outer spaces or Unicode normalisation fold to the same
 * bytes. Bytes that are not UTF-8 are only trimmed. */
char *text_fold(const char *text);
bool text_same_name(const char *a, const char *b);

/* Reads the whole text as a finite decimal number. */
bool text_to_number(const char *text, double *out);
