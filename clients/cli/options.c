#include "options.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>

Status parse_text(const char *text, json_t **out, Error *error) {
    *out = json_string(text);
    return *out ? STATUS_OK : error_set(error, STATUS_INVALID, "\"%s\" is not UTF-8", text);
}

Status parse_whole(const char *text, json_t **out, Error *error) {
    if (!*text || text[strspn(text, "0123456789")] || strlen(text) > 18)
        return error_set(error, STATUS_INVALID, "\"%s\" is not a whole number", text);
    *out = json_integer(strtoll(text, NULL, 10));
    return STATUS_OK;
}

static Status parse_count(const char *text, json_t **out, Error *error) {
    if (!text[strspn(text, "0")])
        return error_set(error, STATUS_INVALID, "it must be 1 or more");
    return parse_whole(text, out, error);
}

static Status parse_between(const char *text, double least, double most, json_t **out,
                            Error *error) {
    double number;
    if (!text_to_number(text, &number) || number < least || number > most)
        return error_set(error, STATUS_INVALID, "\"%s\" is not a number from %g to %g", text, least,
                         most);
    *out = json_real(number);
    return STATUS_OK;
}

static Status parse_seconds(const char *text, json_t **out, Error *error) {
    return parse_between(text, 0, 86400, out, error);
}

static Status parse_rate(const char *text, json_t **out, Error *error) {
    return parse_between(text, 0.001, 240, out, error);
}

static Status parse_time(const char *text, json_t **out, Error *error) {
    Time time;
    TRY(time_parse(text, &time, error));
    *out = json_string(time_format(time, (char[TIME_TEXT_SIZE]){0}));
    return STATUS_OK;
}

static Status parse_polygon(const char *text, json_t **out, Error *error) {
    *out = *text == '[' ? json_loads(text, 0, NULL) : NULL;
    return *out ? STATUS_OK
                : error_set(error, STATUS_INVALID, "write the corners as '[[0,0],[4,0],[4,3]]'");
}

static Status parse_list(const char *text, json_t **out, Error *error) {
    AUTO_FREE char *copy = text_copy(text);
    *out = json_array();
    for (char *rest = copy, *item; (item = strsep(&rest, ","));) {
        json_t *value;
        TRY(parse_text(item, &value, error));
        json_array_append_new(*out, value);
    }
    return STATUS_OK;
}

const Option options[OPTION_COUNT] = {
    [OPTION_URL] = {"url", "URL", NULL, "the server; else TOPOS_URL, or http://127.0.0.1:7450"},
    [OPTION_CACERT] = {"cacert", "FILE", NULL, "the certificate to trust; else TOPOS_CACERT"},
    [OPTION_PATIENCE] = {"patience", "SECONDS", parse_seconds,
                         "how long to retry a busy or restarting server (60)"},
    [OPTION_JSON] = {"json", NULL, NULL, "print JSON in place of tables"},
    [OPTION_HELP] = {"help", NULL, NULL, "print help"},
    [OPTION_VERSION] = {"version", NULL, NULL, "print the version of toposctl"},
    [OPTION_PLACE] = {"place", "PLACE", parse_text, "the place of the frames or vectors"},
    [OPTION_RANGES] = {"ranges", "FILE", NULL, "label frames from a table of start, end and place"},
    [OPTION_POSES] = {"poses", "FILE", NULL, "locate frames from a table of time, x, y and theta"},
    [OPTION_ROOMS] = {"rooms", "FILE", NULL, "label frames from their poses and this floor plan"},
    [OPTION_START] = {"start", "TIME", parse_time, "when the recording began"},
    [OPTION_RATE] = {"rate", "N", parse_rate, "frames to take from each second of video (5)"},
    [OPTION_SKIP_UNREADABLE] = {"skip-unreadable", NULL, NULL,
                                "name unreadable files, and go on without them"},
    [OPTION_BATCHES] = {"batches", "N", parse_count,
                        "cut each source into at least N interleaved batches"},
    [OPTION_ROBOT] = {"robot", "NAME", parse_text, "the robot that took the frames"},
    [OPTION_SEQUENCE] = {"sequence", "NAME", parse_text,
                         "the name of the recording; else that of the source"},
    [OPTION_REPLACE] = {"replace", "PLACE", parse_text, "forget the old look of this place"},
    [OPTION_EXPLAIN] = {"explain", NULL, NULL, "show the vectors that each answer rests on"},
    [OPTION_BATCH] = {"batch", "ID", parse_whole, "only vectors from this batch"},
    [OPTION_SINCE] = {"since", "TIME", parse_time, "only from this time on"},
    [OPTION_UNTIL] = {"until", "TIME", parse_time, "only up to this time"},
    [OPTION_POLYGON] = {"polygon", "CORNERS", parse_polygon,
                        "only vectors taken within [[x,y],[x,y],[x,y],...]"},
    [OPTION_TIME] = {"time", "TIME", parse_time, "the version that was in use at this time"},
    [OPTION_STATE] = {"state", "STATE", parse_text, "only batches in this state, such as held"},
    [OPTION_FLAGGED] = {"flagged", NULL, NULL, "only batches that contradicted the model"},
    [OPTION_LAST] = {"last", "N", parse_count, "only the newest N"},
    [OPTION_NO_HISTORY] = {"no-history", NULL, NULL, "leave out old versions and batches"},
    [OPTION_OVERWRITE] = {"overwrite", NULL, NULL, "replace the environment if it exists"},
    [OPTION_HAPROXY] = {"haproxy", "SOCKET", NULL, "reroute through this admin socket of HAProxy"},
    [OPTION_MAP] = {"map", "FILE", NULL, "the map that HAProxy reads (/etc/topos/haproxy.map)"},
    [OPTION_NAME] = {"name", "TEXT", parse_text, "what the token is for"},
    [OPTION_ENVIRONMENTS] = {"environments", "A,B", parse_list,
                             "tie the token to these environments"},
    [OPTION_YES] = {"yes", NULL, NULL, "confirm what cannot be undone"},
    [OPTION_DRY_RUN] = {"dry-run", NULL, NULL, "say what would change, and change nothing"},
};

char *option_api_name(const char *name) {
    return text_swap(text_copy(name), '-', '_');
}
