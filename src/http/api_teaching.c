/* Teaching: by the batch, frame by frame, and from the frames kept for review. */
#include "base/text.h"
#include "http/access.h"
#include "http/frames.h"
#include "http/handlers.h"
#include "http/paging.h"
#include "http/render.h"
#include "service/review.h"

#include <inttypes.h>
#include <string.h>

Status answer_with_batch(Request *request, const Batch *batch, unsigned status, Error *error) {
    if (batch->state == STATE_FAILED)
        return error_set(error, STATUS_INTERNAL, "batch %" PRId64 " failed: %s", batch->id,
                         batch->detail ? batch->detail : "the log says why");
    if (batch->state == STATE_QUEUED || batch->state == STATE_HELD)
        status = 202;
    if (status != 200) {
        AUTO_FREE char *location =
            text_format("/v1/environments/%s/batches/%" PRId64, request->name, batch->id);
        reply_header(&request->reply, "Location", location);
    }
    return reply_json(&request->reply, status, render_batch(batch));
}

static bool will_wait(const Request *request) {
    return !request->headers.prefer || !strcasestr(request->headers.prefer, "respond-async");
}

/* A value that the URL or the JSON may give. */
static Status read_either(Request *request, const char *name, const char **out, Error *error) {
    const char *in_url = field_text(&request->query, name);
    const char *in_body = field_text(&request->fields, name);
    TRY(fields_check(&request->query, error));
    TRY(fields_check(&request->fields, error));
    if (in_url && in_body && !text_equal(in_url, in_body))
        return error_set(error, STATUS_INVALID,
                         "the URL's %s is \"%.100s\", but the body's is \"%.100s\"; give one", name,
                         in_url, in_body);
    *out = in_url ? in_url : in_body;
    return STATUS_OK;
}

static Status read_robot(Request *request, const char **out, Error *error) {
    TRY(read_either(request, "robot", out, error));
    return access_robot(request, *out, out, error);
}

static Status read_teaching(Request *request, const Frames *frames, Teaching *out, Error *error) {
    *out = (Teaching){frames->frames, frames->count, .key = request->headers.idempotency_key,
                      .wait = will_wait(request)};
    if (out->key && !text_is_utf8(out->key, strlen(out->key)))
        return error_set(error, STATUS_INVALID, "the Idempotency-Key is not UTF-8");
    TRY(read_either(request, "sequence", &out->sequence, error));
    TRY(read_either(request, "replace", &out->replace, error));
    return read_robot(request, &out->robot, error);
}

Status post_batch(Request *request, Error *error) {
    Frames frames;
    Teaching teaching;
    TRY(frames_read_labelled(request, &frames, error));
    TRY(read_teaching(request, &frames, &teaching, error));
    Batch batch;
    Timings timings = {0};
    TRY(teach_batch(request->environment, &teaching, &request->arena, &batch, &timings, error));
    reply_timings(&request->reply, &timings);
    return answer_with_batch(request, &batch, teaching.wait ? 201 : 202, error);
}

Status post_frame(Request *request, Error *error) {
    Frames frames;
    Teaching teaching;
    TRY(frames_read_unlabelled(request, 1, &frames, error));
    TRY(read_teaching(request, &frames, &teaching, error));
    frames.frames->place = request->item;
    Gathered gathered;
    Timings timings = {0};
    if (teach_frame(request->environment, &teaching, &gathered, &timings, error))
        return frames_explain(request, error);
    reply_timings(&request->reply, &timings);
    return reply_json(&request->reply, 202,
                      json_pack("{so? sI sb}", "id", gathered.id ? json_integer(gathered.id) : NULL,
                                "pending", (json_int_t)gathered.pending, "blank", gathered.blank));
}

Status flush_frames(Request *request, Error *error) {
    const char *robot;
    TRY(read_robot(request, &robot, error));
    Batch *batches;
    size_t count;
    TRY(teach_flush(request->environment, robot, will_wait(request), &request->arena, &batches,
                    &count, error));
    for (size_t i = 0; i < count; i++)
        reply_add_item(&request->reply, render_batch(&batches[i]));
    return reply_list(&request->reply, NULL);
}

static Status settle(Request *request, bool approve, Error *error) {
    Batch batch;
    TRY(teach_settle(request->environment, request->id, approve, &request->arena, &batch, error));
    return answer_with_batch(request, &batch, 200, error);
}

Status approve_batch(Request *request, Error *error) {
    return settle(request, true, error);
}

Status reject_batch(Request *request, Error *error) {
    return settle(request, false, error);
}

Status list_review(Request *request, Error *error) {
    Pager pager;
    TRY(pager_open(&pager, request, error));
    Provenance *frames;
    size_t count;
    TRY(review_list(request->environment, pager.page, &request->arena, &frames, &count, error));
    for (size_t i = 0; i < count && pager_takes(&pager, frames[i].id); i++)
        reply_add_item(&request->reply,
                       json_pack("{sI ss? so}", "id", (json_int_t)frames[i].id, "robot",
                                 frames[i].robot, "time", render_time(frames[i].time)));
    return pager_close(&pager);
}

Status teach_review(Request *request, Error *error) {
    const char *robot;
    fields_require(&request->fields, "frames");
    const json_t *list = field_array(&request->fields, "frames");
    TRY(read_robot(request, &robot, error));
    size_t count = json_array_size(list);
    Move *labels = ARENA_NEW(&request->arena, Move, count);
    for (size_t i = 0; i < count; i++) {
        Fields label = fields_of(json_array_get(list, i), "id place");
        fields_require(&label, "id");
        fields_require(&label, "place");
        labels[i] = (Move){field_count(&label, "id", 0), field_text(&label, "place")};
        if (fields_check(&label, error))
            return error_prefix(error, "frame %zu", i);
    }
    Batch batch;
    TRY(review_teach(request->environment, labels, count, robot, &request->arena, &batch, error));
    return answer_with_batch(request, &batch, 201, error);
}

Status discard_review(Request *request, Error *error) {
    TRY(review_discard(request->environment, request->id, error));
    return reply_nothing(&request->reply);
}
