/* The frames in a request, however they came: as the body itself, as a form or as JSON. The
 * content decides which, since Content-Type is so often missing or wrong. */
#pragma once

#include "http/request.h"
#include "service/teach.h"

/* They last as long as the request. */
typedef struct {
    LabelledFrame *frames;
    size_t count;
    bool listed; /* the client sent a list, as opposed to one frame */
} Frames;

/* A batch, in which every frame has a place. JSON may also have the fields robot and sequence,
 * which are left in the request's. */
Status frames_read_labelled(Request *request, Frames *out, Error *error);

/* At most `limit` frames, without places. The URL's parameters give what a frame does not. */
Status frames_read_unlabelled(Request *request, size_t limit, Frames *out, Error *error);

/* After a failure to read the body as a picture: names the slip in calling curl, if there is one
 * that accounts for it. Returns the error's status. */
Status frames_explain(const Request *request, Error *error);
