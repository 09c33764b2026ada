/* Undoing mistakes. Every call here can be a dry run. */
#include "http/handlers.h"
#include "http/render.h"
#include "service/correct.h"

/* Call it after reading all else, since it reports the faults of those reads too. */
static Status read_dry_run(Request *request, bool *dry_run, Error *error) {
    *dry_run = request_is_dry_run(request);
    TRY(fields_check(&request->query, error));
    return fields_check(&request->fields, error);
}

static Status answer(Request *request, bool dry_run, const Batch *batch, Error *error) {
    return dry_run ? reply_json(&request->reply, 200, render_forecast(batch))
                   : answer_with_batch(request, batch, 200, error);
}

static void read_ids(Fields *fields, Arena *arena, Match *match) {
    const json_t *list = field_array(fields, "ids"), *item;
    FrameId *ids = list ? ARENA_NEW(arena, FrameId, json_array_size(list)) : NULL;
    size_t i;
    json_array_foreach(list, i, item) {
        if (!json_is_number(item) || !number_to_count(json_number_value(item), &ids[i]))
            field_refuse(fields, "ids", "a list of vectors' ids");
    }
    match->ids = ids;
    match->id_count = json_array_size(list);
}

static void read_polygon(Fields *fields, Arena *arena, Match *match) {
    json_t *list = field_array(fields, "polygon"), *item;
    Point *corners = list ? ARENA_NEW(arena, Point, json_array_size(list)) : NULL;
    size_t i;
    json_array_foreach(list, i, item) {
        if (json_array_size(list) < 3 || json_unpack(item, "[FF!]", &corners[i].x, &corners[i].y))
            break;
    }
    if (list && (!i || i < json_array_size(list)))
        field_refuse(fields, "polygon", "a list of three or more corners, each [x, y]");
    match->polygon = corners;
    match->corner_count = i;
}

static Status read_conditions(Request *request, json_t *value, Match *match, Error *error) {
    Fields fields = fields_of(value, "ids place robot batch since until polygon");
    const char *name;
    json_t *condition;
    /* To take null as no condition would widen a deletion. */
    json_object_foreach(value, name, condition) {
        if (json_is_null(condition))
            field_refuse(&fields, name, "given a value or left out");
    }
    *match = read_match(&fields);
    read_ids(&fields, &request->arena, match);
    read_polygon(&fields, &request->arena, match);
    return fields_check(&fields, error) ? error_prefix(error, "match") : STATUS_OK;
}

static Status move_frames(Request *request, const Match *match, Error *error) {
    const char *place = field_text(&request->fields, "place");
    bool dry_run;
    TRY(read_dry_run(request, &dry_run, error));
    Batch batch;
    TRY(correct_frames(request->environment, match, place, dry_run, &request->arena, &batch,
                       error));
    return answer(request, dry_run, &batch, error);
}

Status post_correction(Request *request, Error *error) {
    Fields *fields = &request->fields;
    fields_require(fields, "match");
    TRY(fields_check(fields, error));
    if (!json_object_get(fields->object, "place"))
        return error_set(error, STATUS_INVALID,
                         "the field \"place\" is missing; give the vectors' new place, or null to "
                         "delete them");
    Match match;
    TRY(read_conditions(request, field_value(fields, "match"), &match, error));
    return move_frames(request, &match, error);
}

static Status move_vector(Request *request, Error *error) {
    Match match = MATCH_ALL;
    match.ids = &request->id;
    match.id_count = 1;
    return move_frames(request, &match, error);
}

Status relabel_vector(Request *request, Error *error) {
    fields_require(&request->fields, "place");
    return move_vector(request, error);
}

Status delete_vector(Request *request, Error *error) {
    bool erase = field_switch(&request->query, "erase", false), dry_run;
    TRY(read_dry_run(request, &dry_run, error));
    if (!erase)
        return move_vector(request, error);
    Batch batch;
    TRY(correct_erase(request->environment, request->id, dry_run, &request->arena, &batch, error));
    return answer(request, dry_run, &batch, error);
}

static Status move_place(Request *request, const char *to, Error *error) {
    bool dry_run;
    TRY(read_dry_run(request, &dry_run, error));
    Batch batch;
    TRY(correct_place(request->environment, request->item, to, dry_run, &request->arena, &batch,
                      error));
    return answer(request, dry_run, &batch, error);
}

Status rename_place(Request *request, Error *error) {
    fields_require(&request->fields, "name");
    return move_place(request, field_text(&request->fields, "name"), error);
}

Status delete_place(Request *request, Error *error) {
    return move_place(request, NULL, error);
}

Status roll_back(Request *request, Error *error) {
    int64_t version = field_count(&request->fields, "version", -1);
    Time time = field_time(&request->fields, "time");
    bool dry_run;
    TRY(read_dry_run(request, &dry_run, error));
    if ((version < 0) == (time == TIME_NONE))
        return error_set(error, STATUS_INVALID,
                         "give either the field \"version\" or \"time\", as in {\"version\": 7}");
    Batch batch;
    TRY(correct_rollback(request->environment, version, time, dry_run, &request->arena, &batch,
                         error));
    return answer(request, dry_run, &batch, error);
}

static Status retract(Request *request, const char *robot, Time since, Error *error) {
    bool dry_run;
    TRY(read_dry_run(request, &dry_run, error));
    Batch batch;
    TRY(correct_retract(request->environment, request->id, robot, since, dry_run, &request->arena,
                        &batch, error));
    return answer(request, dry_run, &batch, error);
}

Status retract_batch(Request *request, Error *error) {
    return retract(request, NULL, TIME_NONE, error);
}

Status retract_robot(Request *request, Error *error) {
    fields_require(&request->fields, "robot");
    fields_require(&request->fields, "since");
    return retract(request, field_text(&request->fields, "robot"),
                   field_time(&request->fields, "since"), error);
}
