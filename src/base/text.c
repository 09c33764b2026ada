#include "base/text.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

/* Steps over one character. A byte that is not UTF-8 is one character, with the code -1. */
static int32_t next_code(const char **text, size_t size) {
    int32_t code;
    ssize_t length = utf8proc_iterate((const uint8_t *)*text, (ssize_t)size, &code);
    *text += length > 0 ? length : 1;
    return code;
}

static bool is_space(int32_t code) {
    return (code >= '\t' && code <= '\r') || utf8proc_category(code) == UTF8PROC_CATEGORY_ZS;
}

char *text_copy(const char *text) {
    return text ? memory_copy(text, strlen(text) + 1, 1) : NULL;
}

char *text_vformat(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    return text;
}

char *text_format(const char *format, ...) {
    return TEXT_FORMATTED(format);
}

char *text_swap(char *text, char from, char to) {
    for (char *at = text; (at = strchr(at, from));)
        *at++ = to;
    return text;
}

bool text_is_utf8(const char *text, size_t size) {
    for (const char *end = text + size; text < end;)
        if (next_code(&text, end - text) <= 0)
            return false;
    return true;
}

bool text_equal(const char *a, const char *b) {
    return a && b ? !strcmp(a, b) : a == b;
}

uint32_t text_hash(const char *text) {
    uint32_t hash = 2166136261U;
    for (; text && *text; text++)
        hash = (hash ^ (uint8_t)*text) * 16777619U;
    return hash;
}

void text_make_printable(char *text) {
    for (const char *at = text, *end = text + strlen(text); at < end;) {
        size_t start = at - text;
        int32_t code = next_code(&at, end - at);
        if (code < 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC)
            memset(text + start, '?', at - text - start);
    }
}

int text_width(const char *text) {
    int width = 0;
    for (const char *end = text + strlen(text); text < end;)
        width += utf8proc_charwidth(next_code(&text, end - text));
    return width;
}

char *text_trim(const char *text) {
    const char *first = NULL, *last = NULL;
    for (const char *end = text + strlen(text); text < end;) {
        const char *start = text;
        if (!is_space(next_code(&text, end - text))) {
            first = first ? first : start;
            last = text;
        }
    }
    return first ? text_format("%.*s", (int)(last - first), first) : text_copy("");
}

char *text_fold(const char *text) {
    AUTO_FREE char *trimmed = text_trim(text);
    uint8_t *folded = NULL;
    utf8proc_map((const uint8_t *)trimmed, 0, &folded,
                 UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
    return folded ? (char *)folded : TAKE(trimmed);
}

bool text_same_name(const char *a, const char *b) {
    AUTO_FREE char *first = text_fold(a), *second = text_fold(b);
    return !strcmp(first, second);
}

bool text_to_number(const char *text, double *out) {
    char *end;
    *out = strtod(text, &end);
    return end != text && !*end && isfinite(*out) && !strpbrk(text, "xX");
}
