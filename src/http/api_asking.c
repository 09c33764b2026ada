/* Predictions, the robots that ask for them, and the stream of events. */
#include "http/access.h"
#include "http/frames.h"
#include "http/handlers.h"
#include "http/paging.h"
#include "http/render.h"
#include "service/events.h"

enum {
    MAX_QUESTIONS = 1000,   /* frames in one call */
    HEARTBEAT_SECONDS = 10, /* well within what proxies allow a stream to be silent */
};

static Status ask(Request *request, Question question, const LabelledFrame *frame, Timings *timings,
                  json_t **out, Error *error) {
    AUTO_ARENA arena = {0};
    Answer answer;
    question.frame = frame->frame;
    question.time = frame->time;
    TRY(ask_place(request->environment, &question, &arena, &answer, timings, error));
    *out = render_answer(&answer, &question);
    return STATUS_OK;
}

Status predict(Request *request, Error *error) {
    Question question = {.explain = field_switch(&request->query, "explain", false)};
    TRY(access_robot(request, field_text(&request->query, "robot"), &question.robot, error));
    Frames frames;
    TRY(frames_read_unlabelled(request, MAX_QUESTIONS, &frames, error));

    Timings timings = {0};
    for (size_t i = 0; i < frames.count; i++) {
        json_t *answer;
        if (ask(request, question, &frames.frames[i], &timings, &answer, error))
            return frames.listed ? labelled_frame_blame(frames.frames, i, error)
                                 : frames_explain(request, error);
        if (frames.listed)
            reply_add_item(&request->reply, answer);
        else
            reply_json(&request->reply, 200, answer);
    }
    reply_timings(&request->reply, &timings);
    return frames.listed ? reply_list(&request->reply, NULL) : STATUS_OK;
}

Status list_robots(Request *request, Error *error) {
    Pager pager;
    TRY(pager_open_names(&pager, request, error));
    RobotStatus *robots;
    size_t count;
    ask_robots(request->environment, &request->arena, &robots, &count);
    for (size_t i = 0; i < count; i++)
        if (pager_takes_name(&pager, robots[i].name))
            reply_add_item(&request->reply, render_robot(&robots[i]));
    return pager_close(&pager);
}

typedef struct {
    Listener *listener;
    double heartbeat; /* when the next is due; the first is at once, to show that it is open */
} Feed;

static void write_event(Buffer *out, const char *name, json_t *data) {
    buffer_append_format(out, "event: %s\ndata: ", name);
    buffer_append_json(out, data);
    buffer_append(out, "\n\n", 2);
}

static bool feed_next(void *state, Buffer *out) {
    Feed *feed = state;
    if (clock_seconds() >= feed->heartbeat) {
        feed->heartbeat = clock_seconds() + HEARTBEAT_SECONDS;
        buffer_append_format(out, ": listening\n\n");
        return true;
    }
    Event event;
    listener_next(feed->listener, 1, &event);
    if (event.kind == EVENT_VERSION)
        write_event(out, "version", json_pack("{sI}", "version", (json_int_t)event.version));
    if (event.kind == EVENT_PLACE)
        write_event(out, "place",
                    json_pack("{ss ss? sf so}", "robot", event.robot, "place",
                              *event.place ? event.place : NULL, "confidence", event.confidence,
                              "time", render_time(event.time)));
    return event.kind != EVENT_END;
}

static void feed_close(void *state) {
    AUTO_FREE Feed *feed = state;
    listener_close(feed->listener);
}

Status stream_events(Request *request, Error *error) {
    TRY(ticket_listen(&request->ticket, request->site->limits->max_listeners, error));
    AUTO_FREE Feed *feed = NEW(Feed, 1);
    TRY(listener_open(request->environment, &feed->listener, error));
    Reply *reply = &request->reply;
    reply->status = 200;
    reply->type = "text/event-stream";
    reply->stream = (Stream){feed_next, feed_close, TAKE(feed)};
    reply_header(reply, "Cache-Control", "no-store");
    reply_header(reply, "X-Accel-Buffering", "no");
    return STATUS_OK;
}
