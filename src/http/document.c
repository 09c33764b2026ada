#include "http/document.h"

#include "base/memory.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>
#include <sys/param.h>

/* Upper bounds on the heap that jansson 2.14 takes for each of these. */
enum {
    COST_OF_BYTE = 2,       /* in our copy, and in a string */
    COST_OF_TOKEN_BYTE = 3, /* of the longest token, in a buffer that doubles */
    COST_OF_VALUE = 56,
    COST_OF_STRING = 64,
    COST_OF_MEMBER = 160,
    COST_OF_CONTAINER = 320,
};

/* Shorter ones are left to jansson, which keeps their list smaller than the body. */
enum {
    SHORTEST_PICTURE = 64
};

#define PICTURE_KEY "\"image\""

void document_clear(Document *document) {
    json_decref(document->root);
    free(document->pictures);
    *document = (Document){0};
}

static bool is_utf16(Bytes body) {
    return bytes_begin_with(body, "\xff\xfe") || bytes_begin_with(body, "\xfe\xff");
}

static size_t skip_space(Bytes text, size_t at) {
    while (at < text.size && isspace(text.data[at]))
        at++;
    return at;
}

bool document_is_evident(Bytes body) {
    Bytes text = bytes_without_mark(body);
    size_t at = skip_space(text, 0);
    return is_utf16(body) || (at < text.size && (text.data[at] == '{' || text.data[at] == '['));
}

/* The index of the quote that closes the string opened at `start`, or the text's size. */
static size_t string_end(Bytes text, size_t start) {
    for (const uint8_t *at = text.data + start;
         (at = memchr(at + 1, '"', text.data + text.size - at - 1));) {
        size_t backslashes = 0;
        while (*(at - 1 - backslashes) == '\\')
            backslashes++;
        if (backslashes % 2 == 0)
            return at - text.data;
    }
    return text.size;
}

/* If the string at `key` is the key of a picture that needs no unescaping, gives its content. */
static bool find_picture(Bytes text, size_t key, Bytes *out) {
    if (!bytes_begin_with(bytes_skip(text, key), PICTURE_KEY))
        return false;
    size_t colon = skip_space(text, key + strlen(PICTURE_KEY));
    if (colon == text.size || text.data[colon] != ':')
        return false;
    size_t start = skip_space(text, colon + 1);
    if (start == text.size || text.data[start] != '"')
        return false;
    size_t end = string_end(text, start);
    *out = (Bytes){text.data + start + 1, end - start - 1};
    return end < text.size && out->size >= SHORTEST_PICTURE && !memchr(out->data, '\\', out->size);
}

/* Lists the pictures, and works out the memory that reading the text will take. */
static Status survey(Document *document, Bytes text, size_t *cost, Error *error) {
    size_t longest = 0, token = 0; /* the token in hand began no earlier than this */
    int depth = 0;
    *cost = text.size * COST_OF_BYTE;
    for (size_t at = 0; at < text.size; at++) {
        Bytes picture;
        uint8_t symbol = text.data[at];
        if (symbol == '"' && find_picture(text, at, &picture)) {
            *APPEND(document->pictures, document->picture_count) = picture;
            *cost += COST_OF_MEMBER + COST_OF_STRING;
            *cost -= picture.size * (COST_OF_BYTE - 1);
            token = at = picture.data + picture.size - text.data;
        } else if (symbol == '"') {
            *cost += COST_OF_STRING;
            at = string_end(text, at);
        } else if (symbol == '{' || symbol == '[') {
            *cost += COST_OF_CONTAINER;
            if (++depth > DOCUMENT_MAX_DEPTH)
                return error_set(error, STATUS_INVALID,
                                 "the JSON is nested more than %d deep, which no call needs",
                                 DOCUMENT_MAX_DEPTH);
        } else if (symbol == '}' || symbol == ']') {
            depth--;
        } else if (symbol == ':' || symbol == ',') {
            *cost += symbol == ':' ? COST_OF_MEMBER : COST_OF_VALUE;
            token = at;
        }
        longest = MAX(longest, at - token);
    }
    *cost += longest * COST_OF_TOKEN_BYTE;
    return STATUS_OK;
}

static void write_without_pictures(const Document *document, Bytes text, Buffer *out) {
    const uint8_t *from = text.data;
    for (size_t i = 0; i < document->picture_count; i++) {
        char mark[24];
        buffer_append(out, from, document->pictures[i].data - from);
        buffer_append(out, mark, snprintf(mark, sizeof mark, "#%zu", i));
        from = document->pictures[i].data + document->pictures[i].size;
    }
    buffer_append(out, from, text.data + text.size - from);
}

static Status explain_fault(const json_error_t *fault, Error *error) {
    if (json_error_code(fault) == json_error_invalid_utf8)
        return error_set(error, STATUS_INVALID, "line %d of the JSON is not UTF-8; send it as that",
                         fault->line);
    if (json_error_code(fault) == json_error_null_character)
        return error_set(error, STATUS_INVALID, "line %d of the JSON has a NUL in a text",
                         fault->line);
    /* A failure to allocate leaves no message. */
    if (!*fault->text || json_error_code(fault) == json_error_out_of_memory)
        return error_set(error, STATUS_UNAVAILABLE, "there is no memory to read the JSON");
    return error_set(error, STATUS_INVALID, "the body is not valid JSON: on line %d, %s",
                     fault->line, fault->text);
}

Status document_parse(Document *document, Bytes body, Ticket *ticket, Error *error) {
    if (is_utf16(body))
        return error_set(error, STATUS_INVALID, "the body is UTF-16; send JSON as UTF-8");
    if (!document_is_evident(body))
        return error_set(error, STATUS_INVALID,
                         "the body must be a JSON object, such as {\"name\": \"value\"}; for curl "
                         "to send a file, put @ before its name");
    Bytes text = bytes_without_mark(body);
    size_t cost;
    TRY(survey(document, text, &cost, error));
    TRY(ticket_reserve(ticket, RESOURCE_MEMORY, cost, error));

    AUTO_BUFFER slim = {0};
    if (document->picture_count) {
        write_without_pictures(document, text, &slim);
        text = buffer_bytes(&slim);
    }
    json_error_t fault;
    document->root = json_loadb((const char *)text.data, text.size,
                                JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (!document->root)
        return explain_fault(&fault, error);
    if (!json_is_object(document->root))
        return error_set(error, STATUS_INVALID,
                         "the body is a JSON array; it must be an object, such as {\"frames\": "
                         "[...]}");
    return STATUS_OK;
}

Bytes document_picture(Document *document, const char *value) {
    Bytes text = {(const uint8_t *)value, strlen(value)};
    size_t index = *value == '#' ? strtoull(value + 1, NULL, 10) : SIZE_MAX;
    /* Each is given out once, or a client that wrote such marks itself could multiply one. */
    if (index < document->picture_count && document->pictures[index].size) {
        text = document->pictures[index];
        document->pictures[index].size = 0;
    }
    const uint8_t *comma =
        bytes_begin_with(text, "data:") ? memchr(text.data, ',', text.size) : NULL;
    if (comma)
        text = (Bytes){comma + 1, text.data + text.size - comma - 1};
    while (text.size && (text.data[text.size - 1] == '=' || isspace(text.data[text.size - 1])))
        text.size--;
    return text;
}

/* Where char is signed, libsodium 1.0.18 takes every byte above 127 for the digit 63. */
static bool is_ascii(Bytes text) {
    uint64_t bits = 0, word;
    size_t at = 0;
    for (; at + sizeof word <= text.size; at += sizeof word) {
        memcpy(&word, text.data + at, sizeof word);
        bits |= word;
    }
    while (at < text.size)
        bits |= text.data[at++];
    return !(bits & UINT64_C(0x8080808080808080));
}

Status document_decode(Bytes text, uint8_t **data, size_t *size, Error *error) {
    size_t room = text.size / 4 * 3 + 3;
    if (!(*data = memory_try(room, 1, error)))
        return error->status;
    bool for_urls = memchr(text.data, '-', text.size) || memchr(text.data, '_', text.size);
    if (!is_ascii(text) ||
        sodium_base642bin(*data, room, (const char *)text.data, text.size, " \t\r\n", size, NULL,
                          for_urls ? sodium_base64_VARIANT_URLSAFE_NO_PADDING
                                   : sodium_base64_VARIANT_ORIGINAL_NO_PADDING))
        return error_set(error, STATUS_INVALID,
                         "\"image\" is not base64, or is cut short; it begins \"%.*s\", and must "
                         "hold the file's bytes, not its name",
                         text.size < 24 ? (int)text.size : 24, (const char *)text.data);
    return STATUS_OK;
}
