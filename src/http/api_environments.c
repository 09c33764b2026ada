/* Creating, describing, changing, deleting and moving environments. */
#include "base/text.h"
#include "http/access.h"
#include "http/handlers.h"
#include "http/paging.h"
#include "http/render.h"
#include "service/transfer.h"

static json_t *describe(Environment *environment) {
    AUTO_ARENA arena = {0};
    Summary summary;
    environment_summarise(environment, &arena, &summary);
    return render_summary(&summary);
}

static Status reply_created(Request *request, Environment *environment) {
    AUTO_FREE char *location = text_format("/v1/environments/%s", request->name);
    reply_header(&request->reply, "Location", location);
    return reply_json(&request->reply, 201, describe(environment));
}

/* The service checks the names and the values, from its tables. */
static Status read_settings(Request *request, Assignment **out, size_t *count, Error *error) {
    Fields *fields = &request->fields;
    *out = ARENA_NEW(&request->arena, Assignment, json_object_size(fields->object));
    *count = 0;
    const char *name;
    json_t *value;
    json_object_foreach(fields->object, name, value) {
        const char *text = json_string_value(value);
        if (json_is_boolean(value))
            text = json_is_true(value) ? "true" : "false";
        else if (json_is_number(value))
            text =
                arena_adopt(&request->arena, setting_format(&(Setting){.kind = SETTING_NUMBER},
                                                            &(double){json_number_value(value)}));
        else if (!text)
            field_refuse(fields, name, "a text, a number, true or false");
        (*out)[(*count)++] = (Assignment){name, text};
    }
    return fields_check(fields, error);
}

Status list_environments(Request *request, Error *error) {
    Pager pager;
    TRY(pager_open_names(&pager, request, error));
    const char **names;
    size_t count;
    environment_names(request->site->service, &request->arena, &names, &count);
    for (size_t i = 0; i < count; i++) {
        /* One that is damaged is left to /v1/check and the metrics, and hides no others. */
        AUTO(Environment) *environment = NULL;
        if (access_sees(&request->caller, names[i]) &&
            !environment_find(request->site->service, names[i], &environment, error) &&
            pager_takes_name(&pager, names[i]))
            reply_add_item(&request->reply, describe(environment));
    }
    return pager_close(&pager);
}

Status put_environment(Request *request, Error *error) {
    Assignment *settings;
    size_t count;
    TRY(read_settings(request, &settings, &count, error));
    AUTO(Environment) *environment = NULL;
    bool created;
    TRY(environment_create(request->site->service, request->name, settings, count, &environment,
                           &created, error));
    return created ? reply_created(request, environment)
                   : reply_json(&request->reply, 200, describe(environment));
}

Status get_environment(Request *request, Error *error) {
    (void)error;
    reply_json(&request->reply, 200, describe(request->environment));
    return reply_unless_known(&request->reply, request->headers.if_none_match);
}

Status patch_environment(Request *request, Error *error) {
    Assignment *settings;
    size_t count;
    TRY(read_settings(request, &settings, &count, error));
    TRY(environment_configure(request->environment, settings, count, error));
    return reply_json(&request->reply, 200, describe(request->environment));
}

Status delete_environment(Request *request, Error *error) {
    TRY(environment_delete(request->site->service, request->name, error));
    return reply_nothing(&request->reply);
}

Status export_environment(Request *request, Error *error) {
    bool history = field_switch(&request->query, "history", true);
    TRY(fields_check(&request->query, error));
    int file;
    TRY(transfer_export(request->environment, history, &file, error));
    AUTO_FREE char *save_as = text_format("%s.topos", request->name);
    return reply_file(&request->reply, file, "application/octet-stream", save_as);
}

Status import_environment(Request *request, Error *error) {
    bool replace = field_switch(&request->query, "replace", false);
    TRY(fields_check(&request->query, error));
    Bytes file = request->content;
    if (form_is_evident(file)) {
        TRY(form_split(&request->form, request->headers.content_type, file, 1, error));
        file = request->form.count ? request->form.parts->content : file;
    }
    AUTO(Environment) *environment = NULL;
    TRY(transfer_import(request->site->service, request->name, file, replace, &environment, error));
    return reply_created(request, environment);
}
