#include "parcel.h"

#include <sodium.h>
#include <string.h>

#include "output.h"

enum {
    MAX_FRAMES = 10000,
    MAX_FORM_BYTES = 250000000, /* the API takes more, but the body is held in memory */
    MAX_JSON_BYTES = 40000000,  /* before base64 adds a third */
    FRAME_OVERHEAD = 500,
    BOUNDARY_BYTES = 16,
};

void parcel_clear(Parcel *parcel) {
    free(parcel->frames);
    *parcel = (Parcel){0};
}

Parcel parcel_pick(Frames *frames, size_t first, size_t end, size_t step) {
    Parcel parcel = {0};
    for (size_t i = first; i < end && i < frames->count; i += step)
        if (!frames->frames[i].unreadable)
            *APPEND(parcel.frames, parcel.count) = &frames->frames[i];
    return parcel;
}

/* Programs disagree on how these are escaped in a form's headers. */
static bool needs_escaping(const char *text) {
    return text && strpbrk(text, "\"\\%\r\n");
}

static bool needs_json(const Parcel *parcel) {
    for (size_t i = 0; i < parcel->count; i++) {
        const Sample *sample = &parcel->frames[i]->sample;
        if (sample->time != TIME_NONE || sample->pose.known || needs_escaping(sample->name) ||
            needs_escaping(sample->place))
            return true;
    }
    return false;
}

bool parcel_fits(const Parcel *parcel) {
    size_t size = 0;
    for (size_t i = 0; i < parcel->count; i++)
        size += parcel->frames[i]->size + FRAME_OVERHEAD;
    return parcel->count <= 1 || (parcel->count <= MAX_FRAMES &&
                                  size <= (needs_json(parcel) ? MAX_JSON_BYTES : MAX_FORM_BYTES));
}

static Status write_form(const Parcel *parcel, const Frames *frames, bool labelled, Buffer *type,
                         Buffer *body, Error *error) {
    uint8_t random[BOUNDARY_BYTES];
    char boundary[2 * BOUNDARY_BYTES + 1];
    arc4random_buf(random, sizeof random);
    sodium_bin2hex(boundary, sizeof boundary, random, sizeof random);
    buffer_append_format(type, "multipart/form-data; boundary=%s", boundary);
    for (size_t i = 0; i < parcel->count; i++) {
        const Sample *sample = &parcel->frames[i]->sample;
        buffer_append_format(
            body, "--%s\r\nContent-Disposition: form-data; name=\"%s\"; filename=\"%s\"\r\n\r\n",
            boundary, labelled ? sample->place : "frame", sample->name);
        TRY(frames_append_bytes(frames, parcel->frames[i], body, error));
        buffer_append_format(body, "\r\n");
    }
    buffer_append_format(body, "--%s--\r\n", boundary);
    return STATUS_OK;
}

static char *describe(const Sample *sample, bool labelled) {
    char time[TIME_TEXT_SIZE];
    const Pose *pose = &sample->pose;
    AUTO(json_t) *json = json_pack(
        "{s:s, s:s*, s:s*, s:o*}", "name", sample->name, "place", labelled ? sample->place : NULL,
        "time", sample->time == TIME_NONE ? NULL : time_format(sample->time, time), "pose",
        labelled && pose->known
            ? json_pack("{s:f, s:f, s:f}", "x", pose->x, "y", pose->y, "theta", pose->theta)
            : NULL);
    return json_dumps(json, JSON_COMPACT | JSON_EMBED);
}

/* The pictures go straight into the body: jansson would copy and scan them twice more. */
static Status write_json(const Parcel *parcel, const Frames *frames, bool labelled, Buffer *type,
                         Buffer *body, Error *error) {
    buffer_append_format(type, "application/json");
    buffer_append_format(body, "{\"frames\":[");
    for (size_t i = 0; i < parcel->count; i++) {
        AUTO_BUFFER image = {0};
        TRY(frames_append_bytes(frames, parcel->frames[i], &image, error));
        AUTO_FREE char *members = describe(&parcel->frames[i]->sample, labelled);
        buffer_append_format(body, "%s{%s,\"image\":\"", i ? "," : "", members);
        size_t size = sodium_base64_encoded_len(image.size, sodium_base64_VARIANT_ORIGINAL);
        sodium_bin2base64(buffer_extend(body, size), size, image.data, image.size,
                          sodium_base64_VARIANT_ORIGINAL);
        body->size--; /* its NUL */
        buffer_append_format(body, "\"}");
    }
    buffer_append_format(body, "]}");
    return STATUS_OK;
}

Status parcel_send(const Parcel *parcel, const Frames *frames, bool labelled, Client *client,
                   Call call, json_t **reply, Error *error) {
    AUTO_BUFFER type = {0};
    AUTO_BUFFER body = {0};
    TRY((needs_json(parcel) ? write_json : write_form)(parcel, frames, labelled, &type, &body,
                                                       error));
    buffer_append(&type, "", 1);
    call.content_type = (const char *)type.data;
    call.body = buffer_bytes(&body);
    return client_call(client, call, reply, error);
}
