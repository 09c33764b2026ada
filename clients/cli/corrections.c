/* Commands that undo or mend what was taught. Each answers with a row of the history, or with what
 * a dry run would change. */
#include "command.h"

/* Sends `body`, which it releases, with --dry-run in it. */
static Status post(Invocation *invocation, const char *route, json_t *body, json_t **result,
                   Error *error) {
    AUTO(json_t) *owned = body;
    json_object_update_new(owned, invocation_members(invocation, WITH(DRY_RUN)));
    Call call = invocation_call(invocation, "POST", route);
    call.json = owned;
    return client_call(invocation->client, call, result, error);
}

/* Makes the call with --dry-run in its query. */
static Status call_resource(Invocation *invocation, Call call, json_t **result, Error *error) {
    AUTO(json_t) *query = invocation_members(invocation, WITH(DRY_RUN));
    json_object_update(query, call.query);
    call.query = query;
    return client_call(invocation->client, call, result, error);
}

Status run_rollback(Invocation *invocation, json_t **result, Error *error) {
    json_t *version = NULL, *time = invocation->values[OPTION_TIME];
    if ((invocation->operand_count > 1) == (time != NULL))
        return invocation_misuse(invocation, error, "give either a version or --time");
    if (!time)
        TRY(invocation_operand(invocation, 1, parse_whole, &version, error));
    return post(invocation, ENVIRONMENT "/rollback",
                json_pack("{s:o*, s:O*}", "version", version, "time", time), result, error);
}

Status run_retract(Invocation *invocation, json_t **result, Error *error) {
    AUTO(json_t) *body = invocation_members(invocation, WITH(ROBOT) | WITH(SINCE));
    bool by_id = invocation->operand_count > 1;
    if (json_object_size(body) != (by_id ? 0 : 2))
        return invocation_misuse(invocation, error, "give either a batch, or --robot and --since");
    if (!by_id)
        return post(invocation, ENVIRONMENT "/retractions", TAKE(body), result, error);
    return call_resource(invocation,
                         invocation_call(invocation, "DELETE", ENVIRONMENT "/batches/{1}"), result,
                         error);
}

/* The filters, and the operands from `first_id` on as ids. */
static Status read_match(Invocation *invocation, size_t first_id, json_t **out, Error *error) {
    *out = invocation_members(invocation, invocation->command->options & ~WITH(DRY_RUN));
    AUTO(json_t) *ids = json_array();
    for (size_t i = first_id; i < invocation->operand_count; i++) {
        json_t *id;
        TRY(invocation_operand(invocation, i, parse_whole, &id, error));
        json_array_append_new(ids, id);
    }
    if (json_array_size(ids))
        json_object_set(*out, "ids", ids);
    if (!json_object_size(*out))
        return invocation_misuse(
            invocation, error, "say which vectors, by their ids or with a filter such as --place");
    return STATUS_OK;
}

Status run_relabel(Invocation *invocation, json_t **result, Error *error) {
    AUTO(json_t) *match = NULL;
    json_t *place;
    TRY(read_match(invocation, 2, &match, error));
    TRY(invocation_operand(invocation, 1, parse_text, &place, error));
    return post(invocation, ENVIRONMENT "/corrections",
                json_pack("{s:O, s:o}", "match", match, "place", place), result, error);
}

Status run_delete(Invocation *invocation, json_t **result, Error *error) {
    AUTO(json_t) *match = NULL;
    TRY(read_match(invocation, 1, &match, error));
    const char *place = invocation->typed[OPTION_PLACE];
    if (!place || json_object_size(match) > 1)
        return post(invocation, ENVIRONMENT "/corrections",
                    json_pack("{s:O, s:n}", "match", match, "place"), result, error);
    const char *segments[] = {invocation->operands[0], place};
    Call call = {.method = "DELETE", .route = ENVIRONMENT "/places/{1}", .segments = segments};
    return call_resource(invocation, call, result, error);
}

Status run_erase(Invocation *invocation, json_t **result, Error *error) {
    AUTO(json_t) *query = json_pack("{s:b}", "erase", true);
    Call call = invocation_call(invocation, "DELETE", ENVIRONMENT "/vectors/{1}");
    call.query = query;
    return call_resource(invocation, call, result, error);
}

Status run_rename(Invocation *invocation, json_t **result, Error *error) {
    json_t *name;
    TRY(invocation_operand(invocation, 2, parse_text, &name, error));
    AUTO(json_t) *body = json_pack("{s:o}", "name", name);
    Call call = invocation_call(invocation, "PATCH", ENVIRONMENT "/places/{1}");
    call.json = body;
    return call_resource(invocation, call, result, error);
}
