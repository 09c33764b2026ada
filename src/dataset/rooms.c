#include "dataset/labels.h"
#include "dataset/table.h"

#include "base/text.h"

#include <jansson.h>

#define DEFAULT_MARGIN_METRES 0.5

DEFINE_AUTO(json_t, json_decref);

typedef struct {
    char *place, *folded;
    Point *corners;
    size_t corner_count;
} Room;

struct Rooms {
    Room *rooms;
    size_t count;
    double margin;
};

static Status read_room(json_t *json, Room *room, Error *error) {
    const char *place;
    json_t *polygon, *corner;
    json_error_t failure;
    if (json_unpack_ex(json, &failure, JSON_STRICT, "{s:s, s:o}", "place", &place, "polygon",
                       &polygon))
        return error_set(error, STATUS_INVALID, "it must have a place and a polygon (%s)",
                         failure.text);
    room->place = text_trim(place);
    room->folded = text_fold(place);
    if (!*room->place)
        return error_set(error, STATUS_INVALID, "its place is empty");
    if (json_array_size(polygon) < 3)
        return error_set(error, STATUS_INVALID, "its polygon must be a list of 3 or more corners");
    size_t i;
    json_array_foreach(polygon, i, corner) {
        Point *point = APPEND(room->corners, room->corner_count);
        if (json_unpack(corner, "[FF!]", &point->x, &point->y))
            return error_set(error, STATUS_INVALID, "corner %zu must be two numbers: [x, y]",
                             i + 1);
    }
    return STATUS_OK;
}

static Status rooms_parse(Bytes json, Rooms **out, Error *error) {
    json_error_t failure;
    AUTO(json_t) *plan =
        json_loadb((const char *)json.data, json.size, JSON_REJECT_DUPLICATES, &failure);
    if (!plan)
        return error_set(error, STATUS_INVALID, "line %d is not JSON: %s", failure.line,
                         failure.text);
    AUTO(Rooms) *rooms = NEW(Rooms, 1);
    rooms->margin = DEFAULT_MARGIN_METRES;
    json_t *list, *room;
    if (json_unpack_ex(plan, &failure, JSON_STRICT, "{s:o, s?F}", "rooms", &list, "margin",
                       &rooms->margin))
        return error_set(error, STATUS_INVALID,
                         "it must have \"rooms\", and may have a \"margin\" in metres (%s)",
                         failure.text);
    if (rooms->margin < 0)
        return error_set(error, STATUS_INVALID, "the margin cannot be negative");
    if (!json_array_size(list))
        return error_set(error, STATUS_INVALID, "\"rooms\" must be a list of one or more rooms");
    size_t i;
    json_array_foreach(list, i, room) {
        if (read_room(room, APPEND(rooms->rooms, rooms->count), error))
            return error_prefix(error, "room %zu", i + 1);
    }
    *out = TAKE(rooms);
    return STATUS_OK;
}

Status rooms_read(const char *path, Rooms **out, Error *error) {
    AUTO_BUFFER text = {0};
    TRY(table_load_text(path, &text, error));
    if (rooms_parse(buffer_bytes(&text), out, error))
        return error_prefix(error, "%s", path);
    return STATUS_OK;
}

void rooms_free(Rooms *rooms) {
    if (!rooms)
        return;
    for (size_t i = 0; i < rooms->count; i++) {
        free(rooms->rooms[i].place);
        free(rooms->rooms[i].folded);
        free(rooms->rooms[i].corners);
    }
    free(rooms->rooms);
    free(rooms);
}

const char *rooms_place(const Rooms *rooms, Point point) {
    const Room *near = NULL;
    bool inside = false;
    for (const Room *room = rooms->rooms; room < rooms->rooms + rooms->count; room++) {
        double depth = polygon_depth(room->corners, room->corner_count, point);
        if (depth < 0 && depth <= -rooms->margin)
            continue;
        if (near && !text_equal(near->folded, room->folded))
            return NULL;
        near = near ? near : room;
        inside |= depth >= 0;
    }
    return inside ? near->place : NULL;
}
