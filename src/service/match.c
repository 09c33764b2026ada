#include "service/match.h"

#include "base/ids.h"
#include "base/text.h"

Matcher matcher_create(const Match *match, const Model *model, Arena *arena) {
    Matcher matcher = {*match, match->place ? model_find_place(model, match->place) : -1};
    if (match->ids)
        matcher.match.ids = ids_sorted(match->ids, match->id_count, arena);
    return matcher;
}

static bool is_inside(const Match *match, Pose pose) {
    return pose.known && match->corner_count >= 3 &&
           polygon_depth(match->polygon, match->corner_count, (Point){pose.x, pose.y}) >= 0;
}

bool matcher_accepts(const Matcher *matcher, const Provenance *frame, int place) {
    const Match *match = &matcher->match;
    return (!match->ids || ids_contain(match->ids, match->id_count, frame->id)) &&
           (!match->place || place == matcher->place) &&
           (!match->robot || text_equal(frame->robot, match->robot)) &&
           (!match->batch || frame->batch == match->batch) &&
           (match->since == TIME_NONE || frame->time >= match->since) &&
           (match->until == TIME_NONE || frame->time <= match->until) &&
           (!match->polygon || is_inside(match, frame->pose));
}
