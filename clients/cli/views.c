#include "views.h"

#include "base/text.h"

#include <string.h>

#include "output.h"

static char *format_size(const json_t *bytes) {
    double size = json_number_value(bytes);
    return size < 1e6 ? text_format("%.1f kB", size / 1e3) : text_format("%.1f MB", size / 1e6);
}

static char *format_count(const json_t *list) {
    return text_format("%zu", json_array_size(list));
}

static char *format_pose(const json_t *pose) {
    return text_format("%.2f, %.2f", json_number_value(json_object_get(pose, "x")),
                       json_number_value(json_object_get(pose, "y")));
}

static char *format_weight(const json_t *weight) {
    return text_format("%.3f", json_number_value(weight));
}

static void view_items(json_t *list, const Field *fields, const char *if_empty) {
    output_table(json_object_get(list, "items"), fields, if_empty);
}

void view_environments(json_t *list) {
    static const Field fields[] = {
        {"name", "environment", NULL},
        {"places", NULL, format_count},
        {"support_vectors", "vectors", NULL},
        {"frames_taught", "frames", NULL},
        {"version", NULL, NULL},
        {"recent_accuracy", "accuracy", format_percent},
        {"robots_online", "robots", NULL},
        {"updated", NULL, format_time},
        {0},
    };
    view_items(list, fields, "No environments. `toposctl create NAME` makes one.");
}

static const Field statistics[] = {
    {"name", "environment", NULL},
    {"version", NULL, NULL},
    {"support_vectors", "vectors", NULL},
    {"frames_taught", "frames taught", NULL},
    {"recent_accuracy", "recent accuracy", format_percent},
    {"model_bytes", "model size", format_size},
    {"queued", NULL, NULL},
    {"pending_frames", "pending frames", NULL},
    {"robots_online", "robots online", NULL},

    {"fitted_gamma", "fitted gamma", NULL},
    {"created", NULL, format_time},
    {"updated", NULL, format_time},
    {0},
};

/* Whatever is not a statistic is a setting, so that a new one needs no change here. */
void view_settings(json_t *environment) {
    Sheet sheet = {.columns = 2};
    sheet_add(&sheet, "setting");
    sheet_add(&sheet, "value");
    const char *key;
    json_t *value;
    json_object_foreach(environment, key, value) {
        const Field *statistic = statistics;
        while (statistic->key && strcmp(statistic->key, key) != 0)
            statistic++;
        /* The recipe only spells out the features, at great length. */
        if (statistic->key || json_is_array(value) || !strcmp(key, "recipe"))
            continue;
        /* Shown as `set` takes it. */
        AUTO_FREE char *text =
            json_is_boolean(value) ? json_dumps(value, JSON_ENCODE_ANY) : format_value(value);
        sheet_add(&sheet, "%s", key);
        sheet_add(&sheet, "%s", text);
    }
    sheet_print(&sheet);
}

void view_environment(json_t *environment) {
    static const Field places[] = {
        {"name", "place", NULL}, {"vectors", NULL, NULL}, {"frames_taught", "frames", NULL}, {0}};
    output_record(environment, statistics);
    putchar('\n');
    view_settings(environment);
    putchar('\n');
    output_table(json_object_get(environment, "places"), places,
                 "No places yet. `toposctl teach` adds them.");
}

void view_created(json_t *environment) {
    output_line("%s is ready, with %lld place%s.", member_text(environment, "name"),
                PLURAL(json_array_size(json_object_get(environment, "places"))));
}

void view_vectors(json_t *list) {
    static const Field fields[] = {
        {"id", "vector", NULL},
        {"place", NULL, NULL},
        {"weight", NULL, format_weight},
        {"batch", NULL, NULL},
        {"robot", NULL, NULL},
        {"sequence", NULL, NULL},
        {"time", NULL, format_time},
        {"pose", "x, y", format_pose},
        {"name", NULL, NULL},
        {0},
    };
    view_items(list, fields, "No vectors.");
}

void view_robots(json_t *list) {
    static const Field fields[] = {
        {"robot", NULL, NULL},
        {"place", NULL, NULL},
        {"confidence", NULL, format_percent},
        {"frames", NULL, NULL},
        {"unrecognised_share", "unrecognised", format_percent},
        {"last_contact", "last contact", format_time},
        {0},
    };
    view_items(list, fields, "No robot has asked since the server started.");
}

void view_versions(json_t *list) {
    static const Field fields[] = {
        {"version", NULL, NULL},
        {"time", NULL, format_time},
        {"kind", NULL, NULL},
        {"batch", NULL, NULL},
        {"support_vectors", "vectors", NULL},
        {"pinned", NULL, NULL},
        {"current", NULL, NULL},
        {0},
    };
    view_items(list, fields, "No versions.");
}

void view_comparison(json_t *comparison) {
    static const Field fields[] = {
        {"name", "place", NULL}, {"gained", NULL, NULL}, {"lost", NULL, NULL}, {0}};
    output_line("From version %lld to %lld: %lld vector%s gained, %lld lost.",
                member_integer(comparison, "from"), member_integer(comparison, "to"),
                PLURAL(member_integer(comparison, "gained")), member_integer(comparison, "lost"));
    output_table(json_object_get(comparison, "places"), fields, NULL);
}

void view_pin(json_t *version) {
    output_line("Version %lld is %s.", member_integer(version, "version"),
                json_is_true(json_object_get(version, "pinned")) ? "pinned" : "not pinned");
}

void view_download(json_t *download) {
    AUTO_FREE char *size = format_size(json_object_get(download, "bytes"));
    output_line("Saved %s.", size);
}

void view_check(json_t *check) {
    static const Field fields[] = {
        {"name", "environment", NULL}, {"ok", NULL, NULL}, {"problems", NULL, NULL}, {0}};
    output_table(json_object_get(check, "environments"), fields, "No environments.");
}

void view_tokens(json_t *list) {
    static const Field fields[] = {
        {"id", NULL, NULL},
        {"role", NULL, NULL},
        {"environments", "only in", NULL},
        {"robot", NULL, NULL},
        {"created", NULL, format_time},
        {"name", NULL, NULL},
        {0},
    };
    view_items(list, fields, "No tokens. `toposd --create-admin-token` makes the first.");
}

/* Alone on standard output, so that a script can take it. */
void view_secret(json_t *token) {
    output_line("%s", member_text(token, "token"));
    output_note("that is token %lld; keep it, since it cannot be shown again",
                member_integer(token, "id"));
}
