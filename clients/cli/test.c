/* Accuracy on labelled frames. A frame is right if its best guess is, recognised or not. */
#include "ask.h"
#include "output.h"
#include "views.h"

#include "base/text.h"

enum {
    WIDEST_MATRIX = 12 /* places; beyond that, confusions are listed */
};

static void count_outcome(json_t *totals, bool right, bool answered) {
    member_add(totals, "frames", 1);
    member_add(totals, "right", right);
    member_add(totals, "answered", answered);
    member_add(totals, "answered_right", answered && right);
    json_object_set_new(totals, "accuracy",
                        json_real((double)member_integer(totals, "right") /
                                  (double)member_integer(totals, "frames")));
}

/* `guess` is NULL for a frame that has none, such as a black one. */
static void count_confusion(json_t *confusions, const char *label, const char *guess) {
    AUTO(json_t) *pair = json_pack("{s:s, s:s?}", "taught", label, "guessed", guess);
    AUTO_FREE char *key = json_dumps(pair, 0);
    if (!json_object_get(confusions, key))
        json_object_set(confusions, key, pair);
    member_add(json_object_get(confusions, key), "count", 1);
}

static json_t *score(const Frames *frames, const json_t *predictions) {
    json_t *report = json_object();
    AUTO(json_t) *places = json_object();
    AUTO(json_t) *confusions = json_object();
    for (size_t i = 0; i < frames->count; i++) {
        if (frames->frames[i].unreadable)
            continue;
        const json_t *prediction = json_array_get(predictions, i);
        const json_t *best = json_array_get(json_object_get(prediction, "candidates"), 0);
        const char *guess = json_string_value(json_object_get(best, "place"));
        json_t *place = places_entry(places, frames->frames[i].sample.place);
        bool right = guess && text_same_name(guess, member_text(place, "name"));
        bool answered = json_is_string(json_object_get(prediction, "place"));
        count_outcome(report, right, answered);
        count_outcome(place, right, answered);
        if (!right)
            count_confusion(confusions, member_text(place, "name"), guess);
    }
    json_object_set_new(report, "places", places_list(places));
    json_object_set_new(report, "confusions", places_list(confusions));
    member_add(report, "unlabelled", (long long)frames->unlabelled);
    json_object_set_new(report, "unreadable", frames_list_unreadable(frames));
    return report;
}

Status run_test(Invocation *invocation, json_t **result, Error *error) {
    AUTO(Frames) *frames = NULL;
    TRY(frames_gather(invocation, true, &frames, error));
    AUTO(json_t) *predictions = NULL;
    TRY(ask_all(invocation, frames, NULL, &predictions, error));
    TRY(frames_check(frames, invocation, error));
    *result = score(frames, predictions);
    return STATUS_OK;
}

/* The places that were tested, then those that were only guessed. */
static json_t *list_columns(const json_t *places, const json_t *confusions) {
    AUTO(json_t) *columns = json_object();
    for (size_t i = 0; i < json_array_size(places); i++)
        places_entry(columns, member_text(json_array_get(places, i), "name"));
    for (size_t i = 0; i < json_array_size(confusions); i++)
        if (*member_text(json_array_get(confusions, i), "guessed"))
            places_entry(columns, member_text(json_array_get(confusions, i), "guessed"));
    return places_list(columns);
}

static long long count_guesses(const json_t *place, const char *guess, const json_t *confusions) {
    if (text_same_name(member_text(place, "name"), guess))
        return member_integer(place, "right");
    for (size_t i = 0; i < json_array_size(confusions); i++) {
        const json_t *pair = json_array_get(confusions, i);
        if (text_equal(member_text(pair, "taught"), member_text(place, "name")) &&
            text_same_name(member_text(pair, "guessed"), guess))
            return member_integer(pair, "count");
    }
    return 0;
}

static void view_matrix(const json_t *places, const json_t *columns, const json_t *confusions) {
    Sheet sheet = {.columns = 1 + json_array_size(columns)};
    sheet_add(&sheet, "labelled \\ guessed");
    for (size_t column = 0; column < json_array_size(columns); column++)
        sheet_add(&sheet, "%s", member_text(json_array_get(columns, column), "name"));
    for (size_t row = 0; row < json_array_size(places); row++) {
        const json_t *place = json_array_get(places, row);
        sheet_add(&sheet, "%s", member_text(place, "name"));
        for (size_t column = 0; column < json_array_size(columns); column++)
            sheet_add(&sheet, "%lld",
                      count_guesses(place, member_text(json_array_get(columns, column), "name"),
                                    confusions));
    }
    sheet_print(&sheet);
}

void view_test(json_t *report) {
    static const Field fields[] = {{"name", "place", NULL},
                                   {"frames", NULL, NULL},
                                   {"right", NULL, NULL},
                                   {"accuracy", NULL, format_percent},
                                   {"answered", "recognised", NULL},
                                   {0}};
    json_t *places = json_object_get(report, "places");
    json_t *confusions = json_object_get(report, "confusions");
    AUTO(json_t) *columns = list_columns(places, confusions);
    output_table(places, fields, NULL);
    putchar('\n');
    if (json_array_size(columns) <= WIDEST_MATRIX)
        view_matrix(places, columns, confusions);
    else
        view_confusions(confusions);
    putchar('\n');
    AUTO_FREE char *accuracy = format_percent(json_object_get(report, "accuracy"));
    output_line("Accuracy %s: the best guess was right for %lld of %lld frame%s.", accuracy,
                member_integer(report, "right"), PLURAL(member_integer(report, "frames")));
    output_line("Recognised %lld, of which %lld rightly.", member_integer(report, "answered"),
                member_integer(report, "answered_right"));
}
