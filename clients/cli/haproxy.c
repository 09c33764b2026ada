#include "haproxy.h"

#include "base/text.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "client.h"

enum {
    MAX_MAP_BYTES = 64 << 20,
    ANSWER_SECONDS = 30,
};

/* Sends one command, and gives the trimmed answer for the caller to free. */
static Status converse(const Route *route, const char *command, char **answer, Error *error) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(route->socket) >= sizeof address.sun_path)
        return error_set(error, STATUS_INVALID, "%s is too long for a socket's name",
                         route->socket);
    memcpy(address.sun_path, route->socket, strlen(route->socket));
    AUTO(FILE) *stream = fdopen(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "r");
    struct timeval timeout = {.tv_sec = ANSWER_SECONDS};
    AUTO_FREE char *line = text_format("%s\n", command);
    AUTO_FREE char *text = NULL;
    if (!stream || setsockopt(fileno(stream), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) ||
        connect(fileno(stream), (struct sockaddr *)&address, sizeof address) ||
        send(fileno(stream), line, strlen(line), MSG_NOSIGNAL) < 0 ||
        getdelim(&text, &(size_t){0}, 0, stream) < 0)
        return error_set(error, STATUS_INVALID, "no answer from HAProxy at %s: %s", route->socket,
                         strerror(errno));
    *answer = text_trim(text);
    return STATUS_OK;
}

static bool has_line(const char *text, const char *line) {
    AUTO_FREE char *lines = text_format("\n%s\n", text);
    AUTO_FREE char *wanted = text_format("\n%s\n", line);
    return strstr(lines, wanted);
}

Status haproxy_check(const Route *route, Error *error) {
    if (strpbrk(route->map, " \t\r\n;\\"))
        return error_set(error, STATUS_INVALID,
                         "HAProxy's commands cannot name the map %s; rename it", route->map);
    AUTO_FREE char *level = NULL;
    AUTO_FREE char *backends = NULL;
    AUTO_FREE char *maps = NULL;
    TRY(converse(route, "show cli level", &level, error));
    TRY(converse(route, "show backend", &backends, error));
    TRY(converse(route, "show map", &maps, error));
    if (!text_equal(level, "admin"))
        return error_set(error, STATUS_INVALID,
                         "%s needs \"level admin\" in HAProxy's configuration", route->socket);
    if (!has_line(backends, route->backend))
        return error_set(error, STATUS_INVALID,
                         "HAProxy has no backend named %s; add one, and reload it", route->backend);
    AUTO_FREE char *listed = text_format("(%s)", route->map);
    if (!strstr(maps, listed))
        return error_set(error, STATUS_INVALID,
                         "HAProxy reads no map named %s; give --map as its configuration has it",
                         route->map);
    AUTO_FREE char *copy = text_copy(route->map);
    if (access(route->map, R_OK | W_OK) || access(dirname(copy), W_OK))
        return error_set(error, STATUS_INVALID, "cannot rewrite %s: %s", route->map,
                         strerror(errno));
    return STATUS_OK;
}

static void write_lines(const Route *route, char *old, FILE *file) {
    size_t length = strlen(route->environment);
    for (char *line; (line = strsep(&old, "\n")) && (old || *line);) {
        const char *key = line + strspn(line, " \t");
        if (strcspn(key, " \t\r") != length || strncmp(key, route->environment, length) != 0)
            fprintf(file, "%s\n", line);
    }
    fprintf(file, "%s %s\n", route->environment, route->backend);
}

static Status rewrite_map(const Route *route, Error *error) {
    /* Two moves at once would each lose the other's line. */
    AUTO_FREE char *copy = text_copy(route->map);
    AUTO(FILE) *folder = fopen(dirname(copy), "re");
    AUTO_BUFFER old = {0};
    struct stat status;
    if (!folder || flock(fileno(folder), LOCK_EX) || stat(route->map, &status))
        return error_set(error, STATUS_INVALID, "cannot lock %s: %s", route->map, strerror(errno));
    TRY(buffer_append_file(&old, route->map, MAX_MAP_BYTES, error));
    buffer_append(&old, "", 1);

    AUTO_FREE char *partial = text_format("%s.new", route->map);
    AUTO(FILE) *file = fopen(partial, "we");
    if (file)
        write_lines(route, (char *)old.data, file);
    if (!file || fchmod(fileno(file), status.st_mode) || fflush(file) || ferror(file) ||
        fsync(fileno(file)) || rename(partial, route->map) || fsync(fileno(folder)))
        return error_set(error, STATUS_INVALID, "cannot write %s: %s", route->map, strerror(errno));
    return STATUS_OK;
}

static Status change_entry(const Route *route, const char *verb, Error *error) {
    AUTO_FREE char *command =
        text_format("%s map %s %s %s", verb, route->map, route->environment, route->backend);
    AUTO_FREE char *answer = NULL;
    TRY(converse(route, command, &answer, error));
    return *answer ? error_set(error, STATUS_CONFLICT, "HAProxy answered: %s", answer) : STATUS_OK;
}

Status haproxy_route(const Route *route, Error *error) {
    TRY(rewrite_map(route, error));
    /* "set" needs an entry, and "add" would make a second. */
    Status status = change_entry(route, "set", error);
    return status == STATUS_CONFLICT && strstr(error->message, "not found")
               ? change_entry(route, "add", error)
               : status;
}
