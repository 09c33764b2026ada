/* Calls on the whole server: its health, its store and its tokens. */
#include "base/text.h"
#include "http/handlers.h"
#include "http/paging.h"
#include "http/render.h"
#include "service/transfer.h"

#include <string.h>

Status get_health(Request *request, Error *error) {
    (void)error;
    return reply_json(
        &request->reply, 200,
        json_pack("{ss sb}", "status", "ok", "tokens", tokens_required(request->site->tokens)));
}

Status get_caller(Request *request, Error *error) {
    (void)error;
    const Token *caller = &request->caller;
    return reply_json(&request->reply, 200,
                      json_pack("{sb ss ss? so}", "tokens", tokens_required(request->site->tokens),
                                "role", role_names[caller->role], "robot", caller->robot,
                                "environments", render_scope(caller)));
}

Status get_backup(Request *request, Error *error) {
    int file;
    TRY(transfer_backup(request->site->service, &file, error));
    return reply_file(&request->reply, file, "application/x-tar", "topos-backup.tar");
}

Status check_store(Request *request, Error *error) {
    (void)error;
    Finding *findings;
    size_t count;
    service_check(request->site->service, &request->arena, &findings, &count);
    json_t *list = json_array();
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        const char *problem = findings[i].problem;
        ok = ok && !problem;
        json_array_append_new(list, json_pack("{ss sb s[s*]}", "name", findings[i].name, "ok",
                                              !problem, "problems", problem));
    }
    return reply_json(&request->reply, 200, json_pack("{sb so}", "ok", ok, "environments", list));
}

Status list_tokens(Request *request, Error *error) {
    Pager pager;
    TRY(pager_open(&pager, request, error));
    Token *tokens;
    size_t count;
    tokens_list(request->site->tokens, &request->arena, &tokens, &count);
    for (size_t i = 0; i < count; i++)
        if (pager_takes_id(&pager, tokens[i].id))
            reply_add_item(&request->reply, render_token(&tokens[i]));
    return pager_close(&pager);
}

/* They need not exist yet. */
static const char *read_scope(Fields *fields, Arena *arena) {
    const json_t *list = field_array(fields, "environments"), *item;
    if (!list)
        return NULL;
    Buffer names = {0};
    size_t i;
    json_array_foreach(list, i, item) {
        if (!json_string_length(item) || strpbrk(json_string_value(item), " ,*/"))
            break;
        buffer_append_format(&names, "%s%s", i ? " " : "", json_string_value(item));
    }
    if (!i || i < json_array_size(list))
        field_refuse(fields, "environments", "a list of environments' names, or null for all");
    buffer_append(&names, "", 1);
    return arena_adopt(arena, names.data);
}

static const char *read_name(Fields *fields, const char *name) {
    const char *text = field_text(fields, name);
    if (text && (!*text || strlen(text) > NAME_MAX_BYTES))
        field_refuse(fields, name, "a name of 1 to 255 bytes");
    return text;
}

Status create_token(Request *request, Error *error) {
    Fields *fields = &request->fields;
    fields_require(fields, "role");
    Token token = {.role = ROLE_READ + field_choice(fields, "role", role_names + ROLE_READ),
                   .name = read_name(fields, "name"),
                   .robot = read_name(fields, "robot"),
                   .environments = read_scope(fields, &request->arena)};
    TRY(fields_check(fields, error));
    /* Any user of this machine can reach the port, and could lock the owner out. */
    if (!request->caller.id)
        return error_set(error, STATUS_FORBIDDEN,
                         "the first token must be made by someone who can open the data folder, "
                         "with toposd --data FOLDER --create-admin-token");
    const char *secret;
    TRY(tokens_create(request->site->tokens, &token, &request->arena, &secret, error));
    json_t *made = render_token(&token);
    json_object_set_new(made, "token", json_string(secret));
    reply_header(&request->reply, "Cache-Control", "no-store");
    return reply_json(&request->reply, 201, made);
}

Status revoke_token(Request *request, Error *error) {
    TRY(tokens_revoke(request->site->tokens, request->id, error));
    return reply_nothing(&request->reply);
}
