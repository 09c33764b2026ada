#include "http/frames.h"

#include "base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define FRAME_FIELDS "image vector name time pose encoding width height stride"

enum {
    LONGEST_SLIP = 1024 /* of a path that was sent in place of its file */
};

/* In the order of Encoding, after ENCODING_FILE. */
static const char *const raw_encodings[] = {"mono8", "rgb8", "bgr8", "yuyv", NULL};

static void read_pose(Fields *fields, Pose *pose) {
    if (!field_value(fields, "x") && !field_value(fields, "y") && !field_value(fields, "theta"))
        return;
    fields_require(fields, "x");
    fields_require(fields, "y");
    *pose = (Pose){true, field_number(fields, "x", 0), field_number(fields, "y", 0),
                   field_number(fields, "theta", 0)};
}

static void read_layout(Fields *fields, Picture *picture) {
    int encoding = field_choice(fields, "encoding", raw_encodings);
    if (encoding >= 0) {
        fields_require(fields, "width");
        fields_require(fields, "height");
        picture->encoding = ENCODING_MONO8 + encoding;
        picture->width = field_count(fields, "width", 0);
        picture->height = field_count(fields, "height", 0);
        picture->stride = field_count(fields, "stride", 0);
    } else if (field_value(fields, "width") || field_value(fields, "height") ||
               field_value(fields, "stride")) {
        fields_require(fields, "encoding");
    }
}

/* What both a URL and a JSON frame can say. What is not said stays as it was. */
static void read_description(Fields *fields, LabelledFrame *frame) {
    const char *name = field_text(fields, "name");
    Time time = field_time(fields, "time");
    frame->name = name ? name : frame->name;
    frame->time = time != TIME_NONE ? time : frame->time;
    read_layout(fields, &frame->frame.picture);
}

static Status read_vector(Request *request, const json_t *list, Frame *frame, Error *error) {
    float *numbers = ARENA_NEW(&request->arena, float, json_array_size(list));
    size_t i;
    const json_t *item;
    json_array_foreach(list, i, item) {
        if (!json_is_number(item) || fabs(json_number_value(item)) > FLT_MAX)
            return error_set(error, STATUS_INVALID,
                             "item %zu of \"vector\" is not a number that fits a float; send one "
                             "flat list",
                             i);
        numbers[i] = (float)json_number_value(item);
    }
    frame->vector = numbers;
    frame->vector_length = json_array_size(list);
    return STATUS_OK;
}

static Status read_json_frame(Request *request, json_t *value, bool labelled, LabelledFrame *frame,
                              Error *error) {
    Fields fields = fields_of(value, labelled ? "place " FRAME_FIELDS : FRAME_FIELDS);
    read_description(&fields, frame);
    if (labelled)
        fields_require(&fields, "place");
    frame->place = field_text(&fields, "place");
    const char *image = field_text(&fields, "image");
    const json_t *vector = field_array(&fields, "vector");
    TRY(fields_check(&fields, error));

    if (field_value(&fields, "pose")) {
        Fields pose = fields_of(field_value(&fields, "pose"), "x y theta");
        read_pose(&pose, &frame->pose);
        if (fields_check(&pose, error))
            return error_prefix(error, "pose");
    }
    if (!image == !vector)
        return error_set(error, STATUS_INVALID,
                         "give either \"image\", in base64, or \"vector\", a list of numbers");
    if (vector)
        return read_vector(request, vector, &frame->frame, error);
    frame->frame.picture.bytes = document_picture(&request->document, image); /* still base64 */
    return STATUS_OK;
}

typedef struct {
    const Frames *frames;
    uint8_t **decoded;
} Decoding;

static Status decode_picture(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Decoding *work = context;
    Frame *frame = &work->frames->frames[index].frame;
    Bytes *bytes = &frame->picture.bytes;
    if (!frame->vector && document_decode(*bytes, &work->decoded[index], &bytes->size, error))
        return work->frames->listed ? labelled_frame_blame(work->frames->frames, index, error)
                                    : error->status;
    bytes->data = work->decoded[index];
    return STATUS_OK;
}

/* Base64 takes a third as long as the JPEG within it, so a batch's is shared out on the pool. */
static Status decode_pictures(Request *request, const Frames *frames, Pool *pool, Error *error) {
    AUTO_FREE uint8_t **decoded = NEW(uint8_t *, frames->count);
    Status status =
        pool_run(pool, frames->count, decode_picture, &(Decoding){frames, decoded}, error);
    for (size_t i = 0; i < frames->count; i++)
        arena_adopt(&request->arena, decoded[i]);
    return status;
}

/* How the frames of one request are to be read. */
typedef struct {
    bool labelled;
    size_t limit;
    LabelledFrame common; /* what the URL says of them all */
} Reading;

static Status make_frames(Request *request, const Reading *reading, size_t count, Frames *out,
                          Error *error) {
    if (!count)
        return error_set(error, STATUS_INVALID, "there are no frames in the request");
    if (count > reading->limit)
        return error_set(error, STATUS_TOO_LARGE,
                         "there are %zu frames, and this call takes at most %zu; send them in "
                         "several requests",
                         count, reading->limit);
    out->frames = ARENA_NEW(&request->arena, LabelledFrame, count);
    out->count = count;
    for (size_t i = 0; i < count; i++)
        out->frames[i] = reading->common;
    return STATUS_OK;
}

static Status read_json(Request *request, const Reading *reading, Frames *out, Error *error) {
    TRY(request_parse_json(request, error));
    Fields *fields = &request->fields;
    out->listed = reading->labelled || field_value(fields, "frames");
    if (!out->listed) {
        TRY(make_frames(request, reading, 1, out, error));
        TRY(read_json_frame(request, fields->object, false, out->frames, error));
        return decode_pictures(request, out, NULL, error);
    }
    fields_allow(fields, reading->labelled ? "robot sequence frames" : "frames");
    fields_require(fields, "frames");
    const json_t *list = field_array(fields, "frames");
    TRY(fields_check(fields, error));
    TRY(make_frames(request, reading, json_array_size(list), out, error));
    for (size_t i = 0; i < out->count; i++)
        if (read_json_frame(request, json_array_get(list, i), reading->labelled, &out->frames[i],
                            error))
            return labelled_frame_blame(out->frames, i, error);
    return decode_pictures(request, out, reading->labelled ? request->site->pool : NULL, error);
}

static bool is_short_line(Bytes bytes) {
    return bytes.size && bytes.size <= LONGEST_SLIP && !memchr(bytes.data, '\n', bytes.size) &&
           text_is_utf8((const char *)bytes.data, bytes.size);
}

/* What a browser sends for a file input that was left empty. */
static bool is_unfilled(const Part *part) {
    return text_equal(part->file, "") && !part->content.size;
}

static Status read_part(const Part *part, LabelledFrame *frame, Error *error) {
    frame->frame.picture.bytes = part->content;
    frame->place = part->field;
    if (part->file && *part->file && !frame->name)
        frame->name = part->file;
    if (!part->file && form_is_evident(part->content))
        return error_set(error, STATUS_INVALID,
                         "the field \"%.60s\" holds several files; repeat it for each, as in "
                         "-F '%.60s=@1.jpg' -F '%.60s=@2.jpg'",
                         part->field, part->field, part->field);
    if (part->file || frame->frame.picture.encoding || !is_short_line(part->content))
        return STATUS_OK;
    int length = part->content.size < 100 ? (int)part->content.size : 100;
    const char *text = (const char *)part->content.data;
    if (words_include("place label room", part->field))
        return error_set(error, STATUS_INVALID,
                         "every field of a form is a picture, and its name is the place, as in "
                         "-F '%.*s=@frame.jpg'",
                         length, text);
    if (words_include("robot sequence replace time explain encoding width height", part->field))
        return error_set(error, STATUS_INVALID,
                         "every field of a form is a picture; give %s in the URL, as ?%s=%.*s",
                         part->field, part->field, length, text);
    return error_set(
        error, STATUS_INVALID,
        "the field \"%.60s\" holds a text, not a picture; for curl to send a file, put "
        "@ before its name, as in -F '%.60s=@%.*s'",
        part->field, part->field, length, text);
}

static Status read_form(Request *request, const Reading *reading, Frames *out, Error *error) {
    Form *form = &request->form;
    TRY(form_split(form, request->headers.content_type, request->content,
                   request->site->limits->max_batch_frames, error));
    size_t count = 0;
    for (size_t i = 0; i < form->count; i++)
        count += !is_unfilled(&form->parts[i]);
    TRY(make_frames(request, reading, count, out, error));
    out->listed = count > 1;
    for (size_t i = 0, index = 0; i < form->count; i++) {
        if (is_unfilled(&form->parts[i]))
            continue;
        if (read_part(&form->parts[i], &out->frames[index], error))
            return labelled_frame_blame(out->frames, index, error);
        index++;
    }
    return STATUS_OK;
}

static bool is_form(const Request *request) {
    /* Some clients call a bare picture a form; a real one names its boundary, or shows it. */
    const char *type = request->headers.content_type;
    return form_is_evident(request->content) ||
           (form_is_declared(type) && strcasestr(type, "boundary"));
}

/* Raw pixels may begin with any bytes, so with those only Content-Type can say that it is JSON. */
static bool is_json(const Request *request, const Reading *reading) {
    const char *type = request->headers.content_type;
    return document_is_evident(request->content) &&
           (!reading->common.frame.picture.encoding || (type && strcasestr(type, "json")));
}

static Status read_frames(Request *request, const Reading *reading, Frames *out, Error *error) {
    *out = (Frames){0};
    if (!request->content.size)
        return error_set(error, STATUS_INVALID, "the body is empty; send %s",
                         reading->labelled ? "frames, as with curl -F kitchen=@frame.jpg"
                                           : "a picture, as with curl --data-binary @frame.jpg");
    if (is_json(request, reading))
        return read_json(request, reading, out, error);
    if (is_form(request))
        return read_form(request, reading, out, error);
    if (reading->labelled)
        return error_set(error, STATUS_INVALID,
                         "a batch is a JSON object, or a form whose field names are places, as "
                         "from curl -F kitchen=@frame.jpg (not -d); one bare picture goes to "
                         "places/{place}/frames");
    TRY(make_frames(request, reading, 1, out, error));
    out->frames->frame.picture.bytes = request->content;
    return STATUS_OK;
}

Status frames_read_labelled(Request *request, Frames *out, Error *error) {
    Reading reading = {true, request->site->limits->max_batch_frames, {.time = TIME_NONE}};
    return read_frames(request, &reading, out, error);
}

Status frames_read_unlabelled(Request *request, size_t limit, Frames *out, Error *error) {
    Reading reading = {false, limit, {.time = TIME_NONE}};
    read_description(&request->query, &reading.common);
    read_pose(&request->query, &reading.common.pose);
    TRY(fields_check(&request->query, error));
    return read_frames(request, &reading, out, error);
}

Status frames_explain(const Request *request, Error *error) {
    Bytes body = request->content;
    const char *type = request->headers.content_type;
    bool unreadable = error->status == STATUS_INVALID || error->status == STATUS_UNSUPPORTED;
    if (!unreadable || request->document.root || request->form.count)
        return error->status;
    if (is_short_line(body))
        return error_set(error, STATUS_INVALID,
                         "the body is the text \"%.*s\", not a picture; for curl to send a file, "
                         "put @ before its name, as in --data-binary @frame.jpg",
                         body.size < 100 ? (int)body.size : 100, (const char *)body.data);
    /* curl -d drops every line ending and NUL, and no picture is without both. */
    if (type && strcasestr(type, "urlencoded") && !memchr(body.data, '\n', body.size) &&
        !memchr(body.data, '\0', body.size))
        return error_set(error, STATUS_INVALID,
                         "the picture has lost bytes on the way, as it does with curl -d; use "
                         "--data-binary @frame.jpg");
    return error->status;
}
