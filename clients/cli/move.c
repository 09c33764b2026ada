/* Moving an environment between daemons.
 *
 * At no moment do both copies take writes. The old one is frozen, so that robots are told to retry
 * while predictions go on. When its queue is empty it is exported and imported. Only then is the
 * route changed, and the old one is deleted last. */
#include "command.h"
#include "haproxy.h"
#include "output.h"

#include "base/text.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#define DEFAULT_MAP "/etc/topos/haproxy.map"
#define POLL_SECONDS 0.05
#define GRACE_SECONDS 1.0 /* for predictions that were routed just before the change */

typedef struct {
    Invocation *invocation;
    Client *from, *to;
} Move;

static Status fetch(const Move *move, Client *client, json_t **environment, Error *error) {
    return client_call(client, invocation_call(move->invocation, "GET", ENVIRONMENT), environment,
                       error);
}

static Status discard(const Move *move, Client *client, Error *error) {
    return client_call(client, invocation_call(move->invocation, "DELETE", ENVIRONMENT), NULL,
                       error);
}

static Status set_frozen(const Move *move, bool frozen, Error *error) {
    AUTO(json_t) *body = json_pack("{s:b}", "frozen", frozen);
    Call call = invocation_call(move->invocation, "PATCH", ENVIRONMENT);
    call.json = body;
    call.harmless = true;
    return client_call(move->from, call, NULL, error);
}

static bool is_frozen(const json_t *environment) {
    return json_is_true(json_object_get(environment, "frozen"));
}

/* Waits until nothing is queued, and counts all the frames that the old copy has accepted. */
static Status settle(const Move *move, long long *frames, Error *error) {
    for (;;) {
        AUTO(json_t) *old = NULL;
        TRY(fetch(move, move->from, &old, error));
        if (!is_frozen(old))
            return error_set(error, STATUS_CONFLICT, "somebody thawed it during the move");
        *frames = member_integer(old, "frames_taught") + member_integer(old, "pending_frames");
        if (!member_integer(old, "queued"))
            return STATUS_OK;
        client_sleep(POLL_SECONDS);
    }
}

static Status transfer(const Move *move, Error *error) {
    AUTO(FILE) *file = tmpfile();
    Call export = invocation_call(move->invocation, "GET", ENVIRONMENT "/export");
    Call import = invocation_call(move->invocation, "POST", ENVIRONMENT "/import");
    export.download = import.upload = file;
    if (file)
        TRY(client_call(move->from, export, NULL, error));
    if (!file || fflush(file) || fseek(file, 0, SEEK_SET))
        return error_set(error, STATUS_NO_SPACE, "cannot keep the export in a temporary file: %s",
                         strerror(errno));
    return client_call(move->to, import, NULL, error);
}

/* The old copy is about to be deleted, so its freeze is checked and not just trusted. */
static Status copy(const Move *move, bool *imported, Error *error) {
    long long before, after;
    TRY(settle(move, &before, error));
    TRY(transfer(move, error));
    *imported = true;
    TRY(settle(move, &after, error));
    return before == after
               ? STATUS_OK
               : error_set(error, STATUS_CONFLICT, "it changed while it was copied; try again");
}

/* On failure, leaves both daemons as they were. */
static Status freeze_and_copy(const Move *move, bool was_frozen, Error *error) {
    TRY(set_frozen(move, true, error));
    bool imported = false;
    if (!copy(move, &imported, error))
        return STATUS_OK;
    Error cleanup;
    if (imported && discard(move, move->to, &cleanup))
        output_note("destroy the copy on the new daemon: %s", cleanup.message);
    if (!was_frozen && set_frozen(move, false, &cleanup))
        output_note("it is still frozen; set frozen=false: %s", cleanup.message);
    return error_prefix(error, "not moved");
}

/* If the first URL is the proxy's, it now leads to the new copy, which is the one not frozen. */
static Status delete_old(const Move *move, bool *deleted, Error *error) {
    client_sleep(GRACE_SECONDS);
    AUTO(json_t) *old = NULL;
    TRY(fetch(move, move->from, &old, error));
    *deleted = is_frozen(old);
    return *deleted ? discard(move, move->from, error) : STATUS_OK;
}

static Status check_target(const Move *move, const Route *route, Error *error) {
    Status status = fetch(move, move->to, NULL, error);
    if (!status)
        return error_set(error, STATUS_CONFLICT, "%s already has an environment named %s",
                         route->backend, route->environment);
    if (status != STATUS_NOT_FOUND)
        return error_prefix(error, "%s", route->backend);
    return route->socket ? haproxy_check(route, error) : STATUS_OK;
}

static Status hand_over(const Move *move, const Route *route, bool *deleted, Error *error) {
    if (haproxy_route(route, error))
        return error_prefix(error, "copied, but HAProxy still leads to the frozen old copy");
    if (delete_old(move, deleted, error))
        return error_prefix(error, "moved, but the frozen old copy remains");
    return STATUS_OK;
}

Status run_move(Invocation *invocation, json_t **result, Error *error) {
    if (invocation->typed[OPTION_MAP] && !invocation->typed[OPTION_HAPROXY])
        return invocation_misuse(invocation, error, "--map needs --haproxy");
    Server target = invocation->server;
    target.url = invocation->operands[1];
    target.token = getenv("TOPOS_TARGET_TOKEN") ?: target.token;
    AUTO(Client) *to = NULL;
    TRY(client_create(target, &to, error));
    Move move = {invocation, invocation->client, to};
    AUTO(json_t) *before = NULL;
    TRY(fetch(&move, move.from, &before, error));
    AUTO_FREE char *backend = client_address(to);
    Route route = {invocation->typed[OPTION_HAPROXY], invocation->typed[OPTION_MAP] ?: DEFAULT_MAP,
                   member_text(before, "name"), backend};
    TRY(check_target(&move, &route, error));

    /* A dropped terminal must not leave the environment frozen. */
    signal(SIGHUP, SIG_IGN);
    TRY(freeze_and_copy(&move, is_frozen(before), error));
    bool deleted = false;
    if (route.socket)
        TRY(hand_over(&move, &route, &deleted, error));
    *result = json_pack("{s:s, s:s, s:b, s:b}", "name", route.environment, "to", backend, "routed",
                        route.socket != NULL, "old_copy_deleted", deleted);
    return STATUS_OK;
}

void view_move(json_t *move) {
    output_line("Moved %s to %s.", member_text(move, "name"), member_text(move, "to"));
    if (!json_is_true(json_object_get(move, "routed")))
        output_line("Point its robots there. Until then the old copy answers, but learns nothing.");
    if (!json_is_true(json_object_get(move, "old_copy_deleted")))
        output_line("Then remove the old copy with `toposctl destroy`, at its daemon's own URL.");
}
