#include "ask.h"

#include "output.h"
#include "parcel.h"

enum {
    FRAMES_AT_ONCE = 32
};

typedef struct {
    Client *client;
    Call call;
    Frames *frames;
    json_t *predictions;
} Inquiry;

bool ask_blames_frame(Status status) {
    return status == STATUS_INVALID || status == STATUS_TOO_LARGE || status == STATUS_UNSUPPORTED ||
           status == STATUS_UNPROCESSABLE;
}

static Status ask_together(Inquiry *inquiry, const Parcel *parcel, Error *error) {
    AUTO(json_t) *reply = NULL;
    TRY(parcel_send(parcel, inquiry->frames, false, inquiry->client, inquiry->call, &reply, error));
    json_t *items = json_object_get(reply, "items");
    if ((items ? json_array_size(items) : 1) != parcel->count)
        return error_set(error, STATUS_INTERNAL, "the server did not answer for every frame");
    for (size_t i = 0; i < parcel->count; i++)
        json_array_set(inquiry->predictions, parcel->frames[i] - inquiry->frames->frames,
                       items ? json_array_get(items, i) : reply);
    return STATUS_OK;
}

/* One bad frame refuses its whole request, so a refused parcel is halved until it is alone. */
static Status ask_parcel(Inquiry *inquiry, Parcel parcel, Error *error) {
    if (!parcel.count)
        return STATUS_OK;
    Status status = parcel_fits(&parcel) ? ask_together(inquiry, &parcel, error) : STATUS_TOO_LARGE;
    if (!ask_blames_frame(status))
        return status;
    if (parcel.count == 1) {
        frames_mark_unreadable(inquiry->frames, parcel.frames[0], error->message);
        return STATUS_OK;
    }
    size_t half = parcel.count / 2;
    TRY(ask_parcel(inquiry, (Parcel){parcel.frames, half}, error));
    return ask_parcel(inquiry, (Parcel){parcel.frames + half, parcel.count - half}, error);
}

Status ask_all(Invocation *invocation, Frames *frames, json_t *query, json_t **predictions,
               Error *error) {
    AUTO(json_t) *answers = json_array();
    for (size_t i = 0; i < frames->count; i++)
        json_array_append_new(answers, json_null());
    Inquiry inquiry = {invocation->client,
                       invocation_call(invocation, "POST", ENVIRONMENT "/predict"), frames,
                       answers};
    inquiry.call.query = query;
    inquiry.call.harmless = true;
    for (size_t first = 0; first < frames->count; first += FRAMES_AT_ONCE) {
        output_progress("asking", first, frames->count);
        AUTO_PARCEL parcel = parcel_pick(frames, first, first + FRAMES_AT_ONCE, 1);
        TRY(ask_parcel(&inquiry, parcel, error));
    }
    output_progress("asking", frames->count, frames->count);
    *predictions = TAKE(answers);
    return STATUS_OK;
}
