#include "http/multipart.h"

#include "base/text.h"

#include <microhttpd.h>
#include <string.h>

enum {
    MAX_BOUNDARY = 200,
    MAX_HEADER_LINE = 8192,
};

void form_clear(Form *form) {
    for (size_t i = 0; i < form->count; i++) {
        free(form->parts[i].field);
        free(form->parts[i].file);
    }
    free(form->parts);
    *form = (Form){0};
}

static bool begins(Bytes bytes, const char *word) {
    size_t size = strlen(word);
    return bytes.size >= size && !strncasecmp((const char *)bytes.data, word, size);
}

/* Takes one line from `rest`, and gives it without its ending. False if there is no such line. */
static bool take_line(Bytes *rest, size_t limit, Bytes *line) {
    const uint8_t *end =
        rest->size ? memchr(rest->data, '\n', rest->size < limit ? rest->size : limit) : NULL;
    if (!end)
        return false;
    size_t size = end - rest->data;
    *line = (Bytes){rest->data, size - (size && end[-1] == '\r')};
    *rest = bytes_skip(*rest, size + 1);
    return true;
}

/* Reads a quoted value, and returns what follows it. Browsers and curl write a quote as %22 and
 * leave backslashes alone; Go and older clients put a backslash before both. */
static const char *read_quoted(const char *at, char *out) {
    for (; *at && *at != '"'; at++) {
        bool closes =
            !strcmp(at, "\\\"") || !strncmp(at, "\\\"; filename", strlen("\\\"; filename"));
        if (at[0] == '\\' && (at[1] == '"' || at[1] == '\\') && !closes) {
            *out++ = *++at;
        } else if (!strncmp(at, "%22", 3)) {
            *out++ = '"';
            at += 2;
        } else {
            *out++ = *at;
        }
    }
    *out = '\0';
    return at;
}

/* The value of `; name=value` in a header, for the caller to free, or NULL. */
static char *header_parameter(const char *header, const char *name) {
    AUTO_FREE char *value = NEW(char, strlen(header) + 1);
    for (const char *at = strchr(header, ';'); at; at = strchr(at, ';')) {
        at += 1 + strspn(at + 1, " \t");
        size_t length = strcspn(at, "=; \t");
        bool wanted = length == strlen(name) && !strncasecmp(at, name, length);
        at += length + strspn(at + length, "= \t");
        if (*at == '"')
            at = read_quoted(at + 1, value);
        else
            *(char *)mempcpy(value, at, strcspn(at, "; \t")) = '\0';
        if (wanted)
            return text_copy(value);
    }
    return NULL;
}

/* Prefers the form name*=UTF-8''text of RFC 8187, which .NET and older Python send. */
static char *disposition_name(const char *header, const char *plain, const char *extended) {
    AUTO_FREE char *value = header_parameter(header, extended);
    char *text = value && !strncasecmp(value, "utf-8'", 6) ? strchr(value + 6, '\'') : NULL;
    if (!text)
        return header_parameter(header, plain);
    MHD_http_unescape(text + 1);
    return text_copy(text + 1);
}

/* Takes a part's headers from `rest`. */
static Status read_headers(Bytes *rest, Part *part, Error *error) {
    Bytes line;
    do {
        if (!take_line(rest, MAX_HEADER_LINE, &line))
            return error_set(error, STATUS_INVALID, "its headers are cut short or too long");
        if (part->field || part->file || !begins(line, "Content-Disposition:"))
            continue;
        AUTO_FREE char *header = text_format("%.*s", (int)line.size, (const char *)line.data);
        part->field = disposition_name(header, "name", "name*");
        part->file = disposition_name(header, "filename", "filename*");
    } while (line.size);

    if (!part->field)
        return error_set(error, STATUS_INVALID, "it has no field name");
    if (!text_is_utf8(part->field, strlen(part->field)))
        return error_set(error, STATUS_INVALID, "the field name \"%s\" is not UTF-8", part->field);
    if (part->file && !text_is_utf8(part->file, strlen(part->file)))
        return error_set(error, STATUS_INVALID, "the file name \"%s\" is not UTF-8", part->file);
    return STATUS_OK;
}

/* Takes the end of a boundary's line from `rest`, if that is what comes next. */
static bool take_boundary_end(Bytes *rest, bool *last) {
    size_t at = 0;
    bool closing = begins(*rest, "--");
    for (at = closing ? 2 : 0; at < rest->size && rest->data[at] != '\n'; at++)
        if (rest->data[at] != ' ' && rest->data[at] != '\t' && rest->data[at] != '\r')
            return false;
    if (at == rest->size && !closing)
        return false;
    *rest = bytes_skip(*rest, at + (at < rest->size));
    *last = closing;
    return true;
}

/* Takes from `rest` all up to and including the next boundary, which begins a line, and gives
 * what came before it, with that last line ending. */
static bool take_section(Bytes *rest, const char *boundary, Bytes *section, bool *last) {
    size_t size = strlen(boundary);
    Bytes after = *rest;
    while (after.size) {
        const uint8_t *found = memmem(after.data, after.size, boundary, size);
        if (!found)
            break;
        after = bytes_skip(after, found - after.data + size);
        if ((found == rest->data || found[-1] == '\n') && take_boundary_end(&after, last)) {
            *section = (Bytes){rest->data, found - rest->data};
            *rest = after;
            return true;
        }
    }
    return false;
}

bool form_is_declared(const char *content_type) {
    return content_type && !strncasecmp(content_type, "multipart/", strlen("multipart/"));
}

bool form_is_evident(Bytes body) {
    Bytes line;
    return begins(body, "--") && take_line(&body, MAX_BOUNDARY, &line) && begins(body, "Content-");
}

/* With its two dashes. The body's own first line outranks the header. NULL if there is none. */
static char *find_boundary(const char *content_type, Bytes body) {
    Bytes line;
    if (form_is_evident(body) && take_line(&body, MAX_BOUNDARY, &line)) {
        AUTO_FREE char *padded = text_format("%.*s", (int)line.size, (const char *)line.data);
        return text_trim(padded);
    }
    AUTO_FREE char *named = content_type ? header_parameter(content_type, "boundary") : NULL;
    return named && strlen(named) < MAX_BOUNDARY ? text_format("--%s", named) : NULL;
}

Status form_split(Form *form, const char *content_type, Bytes body, size_t limit, Error *error) {
    AUTO_FREE char *boundary = find_boundary(content_type, body);
    Bytes rest = body, section;
    bool last = false;
    if (!boundary || !take_section(&rest, boundary, &section, &last))
        return error_set(error, STATUS_INVALID,
                         "the body is not the form that its Content-Type says, for it has no "
                         "boundary; let the client library set that header");

    /* A picture may end in CR, so that belongs to the line ending only where lines end in CRLF. */
    size_t ending = !last && rest.data[-2] == '\r' ? 2 : 1;
    while (!last) {
        if (form->count == limit)
            return error_set(error, STATUS_TOO_LARGE,
                             "the form has more than %zu parts; send them in several requests",
                             limit);
        size_t index = form->count;
        if (!take_section(&rest, boundary, &section, &last))
            return error_set(error, STATUS_INVALID,
                             "the form is cut short in part %zu: its closing boundary is missing",
                             index);
        Part *part = APPEND(form->parts, form->count);
        if (read_headers(&section, part, error))
            return error_prefix(error, "part %zu of the form", index);
        part->content = (Bytes){section.data, section.size > ending ? section.size - ending : 0};
    }
    return STATUS_OK;
}
