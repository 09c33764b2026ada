#include "service/correct.h"

#include "service/foresee.h"
#include "service/gather.h"
#include "service/names.h"
#include "service/queue.h"

enum {
    MAX_CORNERS = 1000
};

static Status perform(Environment *environment, BatchKind kind, const Change *change, bool dry_run,
                      Arena *arena, Batch *out, Error *error) {
    if (!dry_run)
        return queue_perform(environment, kind, change, arena, out, error);
    AUTO(Snapshot) *current = snapshot_current(environment);
    Order order = {.batch = {.kind = kind, .state = STATE_LEARNED, .time = time_now()},
                   .change = *change};
    TRY(foresee(environment, current, &order, arena, &(Replay){0}, error));
    *out = order.batch;
    return STATUS_OK;
}

static Status check_match(const Match *match, Error *error) {
    if (!match->ids && !match->place && !match->robot && !match->batch && !match->polygon &&
        match->since == TIME_NONE && match->until == TIME_NONE)
        return error_set(error, STATUS_INVALID,
                         "the match has no condition, so it would mean every vector; give ids, a "
                         "place, a robot, a batch, a time or a polygon");
    if (match->ids && !match->id_count)
        return error_set(error, STATUS_INVALID, "the match's list of ids is empty");
    if (match->polygon && (match->corner_count < 3 || match->corner_count > MAX_CORNERS))
        return error_set(error, STATUS_INVALID, "a polygon has 3 to %d corners", MAX_CORNERS);
    TRY(name_check("place's name", match->place, NAME_MAX_BYTES, error));
    return name_check("robot's name", match->robot, NAME_MAX_BYTES, error);
}

Status correct_frames(Environment *environment, const Match *match, const char *place, bool dry_run,
                      Arena *arena, Batch *out, Error *error) {
    TRY(check_match(match, error));
    if (place)
        TRY(name_check_place(place, error));
    return perform(environment, KIND_CORRECTION, &(Change){.to = place, .match = *match}, dry_run,
                   arena, out, error);
}

Status correct_place(Environment *environment, const char *from, const char *to, bool dry_run,
                     Arena *arena, Batch *out, Error *error) {
    TRY(name_check_place(from, error));
    if (to)
        TRY(name_check_place(to, error));
    if (!dry_run)
        TRY(gather_flush_for_place(environment, from, error));
    return perform(environment, KIND_CORRECTION, &(Change){from, to, .match = MATCH_ALL}, dry_run,
                   arena, out, error);
}

Status correct_erase(Environment *environment, FrameId id, bool dry_run, Arena *arena, Batch *out,
                     Error *error) {
    return perform(environment, KIND_ERASURE, &(Change){.match = MATCH_ALL, .target = id}, dry_run,
                   arena, out, error);
}

Status correct_rollback(Environment *environment, int64_t version, Time time, bool dry_run,
                        Arena *arena, Batch *out, Error *error) {
    Change change = {.match = MATCH_ALL, .target = version};
    change.match.until = time;
    return perform(environment, KIND_ROLLBACK, &change, dry_run, arena, out, error);
}

Status correct_retract(Environment *environment, int64_t id, const char *robot, Time since,
                       bool dry_run, Arena *arena, Batch *out, Error *error) {
    TRY(name_check("robot's name", robot, NAME_MAX_BYTES, error));
    /* Frames that the robot has gathered would be learned later, and escape. */
    if (robot && !dry_run)
        TRY(gather_flush(environment, robot, arena, &(Batch *){0}, &(size_t){0}, error));
    Change change = {.match = {.robot = robot, .batch = id, .since = since, .until = TIME_NONE}};
    return perform(environment, KIND_RETRACTION, &change, dry_run, arena, out, error);
}
