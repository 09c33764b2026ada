#include "daemon/configuration.h"

#include "base/text.h"

#include <ini.h>
#include <string.h>

/* It comes with text that is pasted from a web page. */
#define NO_BREAK_SPACE "\xc2\xa0"

static const Setting daemon_settings[] = {
    {"listen", SETTING_TEXT, offsetof(Configuration, listen), "127.0.0.1:7450",
     .help = "the address; any but loopback needs tokens, and port 0 picks a free one"},
    {"data", SETTING_TEXT, offsetof(Configuration, data), "",
     .help = "the folder that holds all state; it is made if need be"},
    {0},
};

static const struct {
    const Setting *rows;
    size_t offset;
} tables[] = {
    {daemon_settings, 0},
    {server_settings, offsetof(Configuration, server)},
    {service_settings, offsetof(Configuration, service)},
};

void configuration_reset(Configuration *configuration) {
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        settings_reset(tables[i].rows, (char *)configuration + tables[i].offset);
}

/* Gives the row, or NULL, and the offset of the struct that it describes. */
static const Setting *find(const char *name, size_t *offset) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        *offset = tables[i].offset;
        if (settings_find(tables[i].rows, name))
            return settings_find(tables[i].rows, name);
    }
    return NULL;
}

Status configuration_set(Configuration *configuration, const char *name, const char *value,
                         Error *error) {
    size_t offset;
    const Setting *row = find(name, &offset);
    if (!row)
        return error_set(error, STATUS_INVALID, "\"%s\" is not a setting; toposd --help lists them",
                         name);
    return setting_parse(row, (char *)configuration + offset, value, error);
}

/* The reading of one file. */
typedef struct {
    Configuration *configuration;
    const char *path;
    const Setting **seen;
    size_t seen_count;
    Error error;
} Reading;

/* Without quotes, a comment after "#", or a semicolon at the end. inih has dealt with " ;". */
static char *bare_value(const char *value) {
    const char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    if (closing && strchr("#;", closing[1 + strspn(closing + 1, " \t")]))
        return text_format("%.*s", (int)(closing - value - 1), value + 1);
    size_t length = 0;
    while (value[length] &&
           !(value[length] == '#' && (!length || strchr(" \t", value[length - 1]))))
        length++;
    while (length && strchr(" \t;", value[length - 1]))
        length--;
    return text_format("%.*s", (int)length, value);
}

static char *resolve_path(const char *config_path, char *path) {
    text_swap(path, '\\', '/');
    const char *end = *path && *path != '/' ? strrchr(config_path, '/') : NULL;
    return text_format("%.*s%s", end ? (int)(end + 1 - config_path) : 0, config_path, path);
}

/* 2,5 is 2.5. With three digits after it, the comma could as well part thousands, and stays. */
static void take_decimal_comma(char *number) {
    char *comma = strchr(number, ',');
    if (comma && strlen(comma + 1) != 3)
        *comma = '.';
}

static Status read_setting(Reading *reading, const char *name, const char *value, Error *error) {
    size_t offset;
    const Setting *row = find(name, &offset);
    AUTO_FREE char *bare = bare_value(value);
    if (!row)
        return configuration_set(reading->configuration, name, bare, error);

    if (row->kind == SETTING_NUMBER)
        take_decimal_comma(bare);
    bool repeated = false;
    for (size_t i = 0; i < reading->seen_count; i++)
        repeated |= reading->seen[i] == row;
    *APPEND(reading->seen, reading->seen_count) = row;

    AUTO_FREE char *whole = NULL;
    if (repeated && text_equal(row->name, "cors_origins")) /* a list may be too long for a line */
        whole = text_format("%s %s", reading->configuration->server.cors_origins, bare);
    else if (repeated)
        return error_set(error, STATUS_INVALID, "%s is set a second time; keep one", row->name);
    else if (text_equal(row->name, "data") || !strncmp(row->name, "tls_", strlen("tls_")))
        whole = resolve_path(reading->path, bare);
    return configuration_set(reading->configuration, name, whole ? whole : bare, error);
}

static int on_setting(void *context, const char *section, const char *name, const char *value) {
    (void)section;
    Reading *reading = context;
    return !read_setting(reading, name, value, &reading->error);
}

/* Words above the settings, such as "Topos at the lab". A mistyped setting is no title. */
static bool is_title(const char *line) {
    size_t offset;
    AUTO_FREE char *word = text_format("%.*s", (int)strcspn(line, " \t:;,"), line);
    const char *second = strpbrk(line, " \t");
    bool name_and_value = second && !strchr(second + 1, ' ') && strpbrk(second, "0123456789/");
    return !strpbrk(line, "=[") && !strchr(word, '_') && !find(word, &offset) && !name_and_value;
}

/* inih is given one trimmed line at a time: it would join an indented line to the one before, and
 * cut a long one in two. */
static Status read_line(Reading *reading, Bytes raw, Error *error) {
    AUTO_FREE char *whole = text_format("%.*s", (int)raw.size, (const char *)raw.data);
    if (!text_is_utf8((const char *)raw.data, raw.size))
        return error_set(error, STATUS_INVALID, "it is not UTF-8; save the file as that");
    for (char *space = whole; (space = strstr(space, NO_BREAK_SPACE));)
        memset(space, ' ', strlen(NO_BREAK_SPACE));
    AUTO_FREE char *line = text_trim(whole);
    if (!*line || strchr(";#", *line) || (!reading->seen_count && is_title(line)))
        return STATUS_OK;
    if (strlen(line) > INI_MAX_LINE - 3)
        return error_set(error, STATUS_INVALID, "it is longer than %d bytes", INI_MAX_LINE - 3);
    if (!ini_parse_string(line, on_setting, reading))
        return STATUS_OK;
    if (!reading->error.status)
        return error_set(error, STATUS_INVALID, "\"%s\" is not of the form name = value", line);
    *error = reading->error;
    return error->status;
}

Status configuration_read(Configuration *configuration, Bytes text, const char *path,
                          Error *error) {
    Reading reading = {configuration, .path = path};
    Status status = STATUS_OK;
    text = bytes_without_mark(text);
    for (int number = 1; text.size && !status; number++)
        if (read_line(&reading, bytes_take_line(&text), error))
            status = error_prefix(error, "%s, line %d", path, number);
    free(reading.seen);
    return status;
}

void configuration_print(const Configuration *configuration, FILE *out) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Setting *row = tables[i].rows; row->name; row++) {
            AUTO_FREE char *value =
                setting_format(row, (const char *)configuration + tables[i].offset);
            fprintf(out, "%s =%s%s\n", row->name, *value ? " " : "", value);
        }
    }
}

void configuration_print_help(FILE *out) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Setting *row = tables[i].rows; row->name; row++) {
            AUTO_FREE char *option = text_swap(text_copy(row->name), '_', '-');
            fprintf(out, "  --%-20s %s", option, row->help);
            fprintf(out, *row->initial ? " (%s)\n" : "%s\n", row->initial);
        }
    }
}
