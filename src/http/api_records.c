/* Looking at an environment's history, versions and vectors. */
#include "http/handlers.h"
#include "http/paging.h"
#include "http/render.h"

Status list_batches(Request *request, Error *error) {
    static const char *const orders[] = {"oldest", "newest", NULL};
    Fields *query = &request->query;
    BatchFilter filter = {
        .newest_first = field_choice(query, "order", orders) == 1,
        .flagged = field_value(query, "flagged") ? field_switch(query, "flagged", false) : -1,
        .state = field_choice(query, "state", batch_states),
        .robot = field_text(query, "robot"),
    };
    Pager pager;
    TRY(pager_open(&pager, request, error));
    Batch *batches;
    size_t count;
    TRY(history_batches(request->environment, &filter, pager.page, &request->arena, &batches,
                        &count, error));
    for (size_t i = 0; i < count && pager_takes(&pager, batches[i].id); i++)
        reply_add_item(&request->reply, render_batch(&batches[i]));
    return pager_close(&pager);
}

Status get_batch(Request *request, Error *error) {
    Batch batch;
    TRY(history_batch(request->environment, request->id, &request->arena, &batch, error));
    return reply_json(&request->reply, 200, render_batch(&batch));
}

Status list_versions(Request *request, Error *error) {
    Pager pager;
    TRY(pager_open(&pager, request, error));
    Version *versions;
    size_t count;
    TRY(history_versions(request->environment, pager.page, &request->arena, &versions, &count,
                         error));
    for (size_t i = 0; i < count && pager_takes(&pager, versions[i].number); i++)
        reply_add_item(&request->reply, render_version(&versions[i]));
    return pager_close(&pager);
}

Status pin_version(Request *request, Error *error) {
    fields_require(&request->fields, "pinned");
    bool pinned = field_switch(&request->fields, "pinned", false);
    TRY(fields_check(&request->fields, error));
    Version version;
    TRY(history_pin(request->environment, request->id, pinned, &version, error));
    return reply_json(&request->reply, 200, render_version(&version));
}

Status compare_versions(Request *request, Error *error) {
    int64_t to = field_count(&request->query, "to", -1);
    TRY(fields_check(&request->query, error));
    Comparison comparison;
    TRY(history_compare(request->environment, request->id, to, &request->arena, &comparison,
                        error));
    return reply_json(&request->reply, 200, render_comparison(&comparison));
}

Match read_match(Fields *fields) {
    int64_t batch = field_count(fields, "batch", -1);
    if (!batch) /* to the service, that would mean any */
        field_refuse(fields, "batch", "a batch's id, from 1");
    return (Match){.place = field_text(fields, "place"),
                   .robot = field_text(fields, "robot"),
                   .batch = batch < 0 ? 0 : batch,
                   .since = field_time(fields, "since"),
                   .until = field_time(fields, "until")};
}

Status list_vectors(Request *request, Error *error) {
    Match match = read_match(&request->query);
    Pager pager;
    TRY(pager_open(&pager, request, error));
    Vector *vectors;
    size_t count;
    vectors_list(request->environment, &match, pager.page, &request->arena, &vectors, &count);
    for (size_t i = 0; i < count && pager_takes(&pager, vectors[i].frame.id); i++)
        reply_add_item(&request->reply, render_vector(&vectors[i]));
    return pager_close(&pager);
}

Status get_vector(Request *request, Error *error) {
    Vector vector;
    TRY(vectors_get(request->environment, request->id, &request->arena, &vector, error));
    return reply_json(&request->reply, 200, render_vector(&vector));
}

Status get_thumbnail(Request *request, Error *error) {
    Reply *reply = &request->reply;
    TRY(vectors_thumbnail(request->environment, request->id, &reply->body, error));
    reply->status = 200;
    reply->type = "image/jpeg";
    /* An <img> sends no Origin, so this is what keeps other sites from showing it. */
    reply_header(reply, "Cross-Origin-Resource-Policy", "same-origin");
    reply_header(reply, "Cache-Control", "no-store"); /* so that erasing it leaves no copy */
    return STATUS_OK;
}

Status list_origins(Request *request, Error *error) {
    Pager pager;
    TRY(pager_open(&pager, request, error));
    Origin *origins;
    size_t count;
    vectors_origins(request->environment, &request->arena, &origins, &count);
    for (size_t i = 0; i < count; i++)
        if (pager_takes_id(&pager, origins[i].batch))
            reply_add_item(&request->reply,
                           json_pack("{sI sI}", "batch", (json_int_t)origins[i].batch, "vectors",
                                     (json_int_t)origins[i].vectors));
    return pager_close(&pager);
}
