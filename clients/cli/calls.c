/* Commands that are one call to the route in their row. */
#include "command.h"
#include "output.h"

#include "base/text.h"

#include <string.h>

static Status call_route(Invocation *invocation, json_t *query, json_t *body, json_t **result,
                         Error *error) {
    Call call =
        invocation_call(invocation, invocation->command->method, invocation->command->route);
    call.query = query;
    call.json = body;
    return client_call(invocation->client, call, result, error);
}

static Status list_route(Invocation *invocation, json_t *query, size_t most, json_t **result,
                         Error *error) {
    Call call = invocation_call(invocation, "GET", invocation->command->route);
    call.query = query;
    return client_list(invocation->client, call, most, result, error);
}

Status run_call(Invocation *invocation, json_t **result, Error *error) {
    return call_route(invocation, NULL, NULL, result, error);
}

Status run_list(Invocation *invocation, json_t **result, Error *error) {
    AUTO(json_t) *query = invocation_members(invocation, invocation->command->options);
    return list_route(invocation, query, SIZE_MAX, result, error);
}

/* The server knows the settings, so a value is whatever it looks like. */
static json_t *setting_value(const char *text) {
    json_t *literal = json_loads(text, JSON_DECODE_ANY, NULL);
    if (json_is_number(literal) || json_is_boolean(literal))
        return literal;
    json_decref(literal);
    double number;
    return text_to_number(text, &number) ? json_real(number) : json_string(text);
}

Status run_settings(Invocation *invocation, json_t **result, Error *error) {
    AUTO(json_t) *settings = json_object();
    for (size_t i = 1; i < invocation->operand_count; i++) {
        const char *typed = invocation->operands[i], *equals = strchr(typed, '=');
        AUTO_FREE char *name = option_api_name(typed);
        *strchrnul(name, '=') = 0;
        if (!equals || json_object_set_new(settings, name, setting_value(equals + 1)))
            return invocation_misuse(invocation, error,
                                     "write each setting as in max_vectors=1000");
    }
    return call_route(invocation, NULL, settings, result, error);
}

Status run_destroy(Invocation *invocation, json_t **result, Error *error) {
    if (!invocation->typed[OPTION_YES])
        return invocation_misuse(invocation, error,
                                 "this deletes every version, and cannot be undone; add --yes");
    return run_call(invocation, result, error);
}

Status run_history(Invocation *invocation, json_t **result, Error *error) {
    AUTO(json_t) *query = invocation_members(invocation, invocation->command->options);
    if (invocation->operand_count > 1 && json_object_size(query))
        return invocation_misuse(invocation, error, "give a batch or filters, not both");
    if (invocation->operand_count > 1)
        return client_call(invocation->client,
                           invocation_call(invocation, "GET", ENVIRONMENT "/batches/{1}"), result,
                           error);
    size_t most = member_integer(query, "last") ?: (long long)INT64_MAX;
    json_object_del(query, "last");
    json_object_set_new(query, "order", json_string("newest"));
    AUTO(json_t) *newest_first = NULL;
    TRY(list_route(invocation, query, most, &newest_first, error));
    json_t *items = json_object_get(newest_first, "items"), *oldest_first = json_array();
    for (size_t i = json_array_size(items); i--;)
        json_array_append(oldest_first, json_array_get(items, i));
    *result = json_pack("{s:o}", "items", oldest_first);
    return STATUS_OK;
}

Status run_compare(Invocation *invocation, json_t **result, Error *error) {
    json_t *to = NULL;
    if (invocation->operand_count > 2)
        TRY(invocation_operand(invocation, 2, parse_whole, &to, error));
    AUTO(json_t) *query = json_pack("{s:o*}", "to", to);
    return call_route(invocation, query, NULL, result, error);
}

Status run_pin(Invocation *invocation, json_t **result, Error *error) {
    AUTO(json_t) *body = json_pack("{s:b}", "pinned", !strcmp(invocation->command->name, "pin"));
    return call_route(invocation, NULL, body, result, error);
}

Status run_check(Invocation *invocation, json_t **result, Error *error) {
    TRY(run_call(invocation, result, error));
    if (!json_is_true(json_object_get(*result, "ok")))
        return error_set(error, STATUS_INTERNAL, "the store is damaged");
    return STATUS_OK;
}

Status run_grant(Invocation *invocation, json_t **result, Error *error) {
    json_t *role;
    TRY(invocation_operand(invocation, 0, parse_text, &role, error));
    AUTO(json_t) *body = invocation_members(invocation, invocation->command->options);
    json_object_set_new(body, "role", role);
    return call_route(invocation, NULL, body, result, error);
}
