/* Views of the history's rows. */
#include "output.h"
#include "views.h"

#include "base/text.h"

#include <string.h>

enum {
    MOST_CONFUSIONS = 10,
    MOST_NAMES = 5,
};

static char *format_flag(const json_t *flagged) {
    return text_copy(json_is_true(flagged) ? "FLAGGED" : "");
}

static const Field batch_fields[] = {
    {"id", "batch", NULL},
    {"time", NULL, format_time},
    {"kind", NULL, NULL},
    {"state", NULL, NULL},
    {"robot", NULL, NULL},
    {"frames", NULL, NULL},
    {"accuracy", "knew", format_percent},
    {"gained", NULL, NULL},
    {"lost", NULL, NULL},
    {"support_vectors", "vectors", NULL},
    {"version", NULL, NULL},
    {"flagged", "", format_flag},
    {0},
};

static int compare_counts(const void *first, const void *second) {
    json_t *a = *(json_t *const *)first, *b = *(json_t *const *)second;
    long long more = member_integer(b, "count") - member_integer(a, "count");
    return more ? (more > 0 ? 1 : -1) : strcmp(member_text(a, "taught"), member_text(b, "taught"));
}

void view_confusions(json_t *confusions) {
    static const Field fields[] = {{"taught", "labelled", NULL},
                                   {"guessed", "taken for", NULL},
                                   {"count", "frames", NULL},
                                   {0}};
    size_t count = json_array_size(confusions);
    AUTO_FREE json_t **sorted = NEW(json_t *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = json_array_get(confusions, i);
    qsort(sorted, count, sizeof *sorted, compare_counts);
    AUTO(json_t) *worst = json_array();
    for (size_t i = 0; i < count && i < MOST_CONFUSIONS; i++)
        json_array_append(worst, sorted[i]);
    output_table(worst, fields, NULL);
    if (count > MOST_CONFUSIONS)
        output_line("... and %zu rarer ones, which --json lists.", count - MOST_CONFUSIONS);
}

static void view_left_out(json_t *batch, const char *key, const char *why) {
    json_t *frames = json_object_get(batch, key);
    size_t count = json_array_size(frames);
    if (!count)
        return;
    AUTO(json_t) *names = json_array();
    for (size_t i = 0; i < count && i < MOST_NAMES; i++)
        json_array_append(names, json_object_get(json_array_get(frames, i), "name"));
    AUTO_FREE char *list = format_value(names);
    output_line("Batch %lld left out %lld frame%s %s: %s%s", member_integer(batch, "id"),
                PLURAL(count), why, list, count > MOST_NAMES ? ", ..." : "");
}

void view_warnings(json_t *batch) {
    long long id = member_integer(batch, "id");
    const char *state = member_text(batch, "state");
    view_left_out(batch, "blank", "as black or flat");
    view_left_out(batch, "set_aside", "as wrongly labelled");
    if (!strcmp(state, "failed"))
        output_line("Batch %lld failed: %s", id, member_text(batch, "detail"));
    if (!json_is_true(json_object_get(batch, "flagged")))
        return;
    output_line("Batch %lld is FLAGGED: the model was sure of another place for %lld of its %lld "
                "frame%s.",
                id, member_integer(batch, "contradictions"),
                PLURAL(member_integer(batch, "frames")));
    view_confusions(json_object_get(batch, "confusions"));
    if (!strcmp(state, "held"))
        output_line(
            "It is held, and not learned. Decide with `toposctl approve` or `toposctl reject`.");
    else if (!strcmp(state, "learned"))
        output_line("It was learned. If its labels are wrong, undo it with `toposctl retract`.");
}

void view_history(json_t *result) {
    static const Field more[] = {{"sequence", NULL, NULL},
                                 {"novelty", NULL, NULL},
                                 {"seconds", NULL, NULL},
                                 {"detail", NULL, NULL},
                                 {0}};
    static const Field places[] = {
        {"name", "place", NULL}, {"frames", NULL, NULL}, {"right", "knew", NULL}, {0}};
    if (json_object_get(result, "items")) {
        output_table(json_object_get(result, "items"), batch_fields, "No batches.");
        return;
    }
    AUTO(json_t) *row = json_pack("[O]", result);
    output_table(row, batch_fields, NULL);
    putchar('\n');
    output_record(result, more);
    putchar('\n');
    output_table(json_object_get(result, "places"), places, NULL);
    if (!json_is_true(json_object_get(result, "flagged")))
        view_confusions(json_object_get(result, "confusions"));
    view_warnings(result);
}

static void view_retraction(json_t *change, const char *verb) {
    json_t *ids = json_object_get(change, "retracted");
    if (!json_array_size(ids))
        return;
    AUTO_FREE char *list = format_value(ids);
    output_line("%s batch%s %s, by %s.", verb, json_array_size(ids) > 1 ? "es" : "", list,
                strcmp(member_text(change, "method"), "replayed") != 0
                    ? "dropping the vectors and solving again"
                    : "replaying the later history");
}

static void view_dry_run(json_t *change) {
    static const Field places[] = {{"name", "place", NULL}, {"vectors", NULL, NULL}, {0}};
    view_retraction(change, "Would retract");
    if (json_object_get(change, "version"))
        output_line("Would go back to version %lld, and regain %lld vector%s.",
                    member_integer(change, "version"), PLURAL(member_integer(change, "gained")));
    output_line("%lld present vector%s would be affected. Nothing was changed.",
                PLURAL(member_integer(change, "vectors")));
    output_table(json_object_get(change, "places"), places, NULL);
}

void view_change(json_t *change) {
    if (json_object_get(change, "dry_run")) {
        view_dry_run(change);
        return;
    }
    view_retraction(change, "Retracted");
    AUTO(json_t) *row = json_pack("[O]", change);
    output_table(row, batch_fields, NULL);
    if (*member_text(change, "detail") && !json_object_get(change, "retracted"))
        output_line("%s", member_text(change, "detail"));
}
