/* Asking where frames were taken: all at once, or as a video plays. */
#include "ask.h"
#include "output.h"
#include "video.h"

#include "base/text.h"

#include <unistd.h>

#define UNKNOWN "(unknown)"

Status run_predict(Invocation *invocation, json_t **result, Error *error) {
    AUTO(Frames) *frames = NULL;
    TRY(frames_gather(invocation, false, &frames, error));
    AUTO(json_t) *query = invocation_members(invocation, WITH(ROBOT) | WITH(EXPLAIN));
    AUTO(json_t) *predictions = NULL;
    TRY(ask_all(invocation, frames, query, &predictions, error));
    json_t *items = json_array();
    for (size_t i = 0; i < frames->count; i++)
        if (!frames->frames[i].unreadable) {
            json_t *item = json_pack("{s:o}", "file", frame_path(&frames->frames[i]));
            json_object_update(item, json_array_get(predictions, i));
            json_array_append_new(items, item);
        }
    *result = json_pack("{s:o, s:o}", "items", items, "unreadable", frames_list_unreadable(frames));
    return frames_check(frames, invocation, error);
}

static const char *place_of(const json_t *answer) {
    return json_string_value(json_object_get(answer, "place")) ?: UNKNOWN;
}

static double percent_of(const json_t *object, const char *key) {
    return 100 * json_number_value(json_object_get(object, key));
}

static void add_candidate(Sheet *sheet, const json_t *prediction, size_t rank) {
    const json_t *candidate = json_array_get(json_object_get(prediction, "candidates"), rank);
    if (candidate)
        sheet_add(sheet, "%s %.0f%%", place_of(candidate), percent_of(candidate, "probability"));
    else
        sheet_add(sheet, "-");
}

static char *format_score(const json_t *score) {
    return text_format("%.3f", json_number_value(score));
}

static void view_explanation(const json_t *prediction) {
    static const Field fields[] = {
        {"id", "vector", NULL},
        {"contribution", NULL, format_score},
        {"similarity", NULL, format_score},
        {"batch", NULL, NULL},
        {"robot", NULL, NULL},
        {"sequence", NULL, NULL},
        {"name", NULL, NULL},
        {0},
    };
    const json_t *sides = json_object_get(prediction, "explanation");
    for (size_t i = 0; i < json_array_size(sides); i++) {
        const json_t *side = json_array_get(sides, i);
        putchar('\n');
        output_line("Why %s could be %s:", member_text(prediction, "file"), place_of(side));
        output_table(json_object_get(side, "vectors"), fields, "No vector speaks for it.");
    }
}

void view_predictions(json_t *result) {
    static const char *const headings[] = {"file", "place", "best guess", "runner-up", "tracked"};
    const json_t *items = json_object_get(result, "items");
    bool tracked = json_object_get(json_array_get(items, 0), "tracked");
    Sheet sheet = {.columns = COUNT_OF(headings) - !tracked};
    for (size_t i = 0; json_array_size(items) && i < sheet.columns; i++)
        sheet_add(&sheet, "%s", headings[i]);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        sheet_add(&sheet, "%s", member_text(item, "file"));
        sheet_add(&sheet, "%s", json_object_get(item, "blank") ? "(blank)" : place_of(item));
        add_candidate(&sheet, item, 0);
        add_candidate(&sheet, item, 1);
        if (tracked)
            sheet_add(&sheet, "%s", place_of(json_object_get(item, "tracked")));
    }
    sheet_print(&sheet);
    for (size_t i = 0; i < json_array_size(items); i++)
        view_explanation(json_array_get(items, i));
}

typedef struct {
    Invocation *invocation;
    json_t *query;
    Time start;
    char *place; /* the last that was printed */
} Follower;

static Status follow_frame(void *context, Bytes jpeg, Time offset, Error *error) {
    Follower *follower = context;
    char time[TIME_TEXT_SIZE];
    json_object_set_new(follower->query, "time",
                        json_string(time_format(follower->start + offset, time)));
    Call call = invocation_call(follower->invocation, "POST", ENVIRONMENT "/predict");
    call.query = follower->query;
    call.body = jpeg;
    call.content_type = "image/jpeg";
    call.harmless = true;
    AUTO(json_t) *prediction = NULL;
    TRY(client_call(follower->invocation->client, call, &prediction, error));

    const json_t *tracked = json_object_get(prediction, "tracked");
    if (follower->invocation->typed[OPTION_JSON]) {
        json_object_set_new(prediction, "seconds", json_real((double)offset / TIME_SECOND));
        output_json(prediction, true);
    } else if (!text_equal(follower->place, place_of(tracked))) {
        free(follower->place);
        follower->place = text_copy(place_of(tracked));
        int tenths = (int)(offset * 10 / TIME_SECOND);
        output_line("%d:%02d:%02d.%d  %3.0f%%  %s", tenths / 36000, tenths / 600 % 60,
                    tenths / 10 % 60, tenths % 10, percent_of(tracked, "confidence"),
                    follower->place);
    }
    fflush(stdout);
    return STATUS_OK;
}

/* Tracking needs a robot: the one named, the token's, or one that no other run shares. */
static Status name_robot(Invocation *invocation, json_t *query, Error *error) {
    if (json_object_get(query, "robot"))
        return STATUS_OK;
    AUTO(json_t) *caller = NULL;
    TRY(client_call(invocation->client, invocation_call(invocation, "GET", "/v1/whoami"), &caller,
                    error));
    if (!*member_text(caller, "robot"))
        json_object_set_new(query, "robot", json_sprintf("toposctl-%d", getpid()));
    else
        json_object_set(query, "robot", json_object_get(caller, "robot"));
    return STATUS_OK;
}

Status run_follow(Invocation *invocation, json_t **result, Error *error) {
    (void)result;
    AUTO(json_t) *query = invocation_members(invocation, WITH(ROBOT));
    Follower follower = {.invocation = invocation, .query = query, .start = time_now()};
    if (invocation->typed[OPTION_START])
        TRY(time_parse(invocation->typed[OPTION_START], &follower.start, error));
    TRY(name_robot(invocation, query, error));
    Sampling sampling = {invocation_number(invocation, OPTION_RATE, VIDEO_DEFAULT_RATE), true};
    Status status = video_read(invocation->operands[1], sampling, follow_frame, &follower, error);
    free(follower.place);
    return status;
}
