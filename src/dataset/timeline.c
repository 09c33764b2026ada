/* Time ranges and pose tracks: tables that are sorted by time and searched by bisection. */
#include "dataset/labels.h"
#include "dataset/table.h"

#include "base/text.h"

#include <math.h>

#define YEAR (TIME_SECOND * 365 * 24 * 3600)
#define LONG_GAP (2 * TIME_SECOND)
#define LONG_STEP_METRES 1.0

/* A row of either table. */
typedef struct {
    Time time, end;
    char *place;
    Pose pose;
    size_t line;
} Entry;

typedef struct {
    Entry *entries;
    size_t count;
    Time start;
} Timeline;

struct Ranges {
    Timeline timeline;
};

struct Track {
    Timeline timeline;
};

Time labels_anchor(Time time, Time start) {
    return time != TIME_NONE && time < YEAR ? start + time : time;
}

static Status read_time(const Timeline *timeline, const Row *row, size_t column, Time *out,
                        Error *error) {
    TRY(row_time(row, column, out, error));
    *out = labels_anchor(*out, timeline->start);
    return STATUS_OK;
}

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    return a->time != b->time ? (a->time < b->time ? -1 : 1) : (a->line < b->line ? -1 : 1);
}

static Status timeline_read(Timeline *timeline, const char *path, const Column *columns,
                            RowVisitor *add, Error *error) {
    TRY(table_read(path, columns, add, timeline, error));
    qsort(timeline->entries, timeline->count, sizeof(Entry), compare_entries);
    return STATUS_OK;
}

/* The last entry that is no later than `time`, or NULL. */
static const Entry *timeline_find(const Timeline *timeline, Time time) {
    size_t low = 0, high = timeline->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (timeline->entries[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &timeline->entries[low - 1] : NULL;
}

static void timeline_clear(Timeline *timeline) {
    for (size_t i = 0; i < timeline->count; i++)
        free(timeline->entries[i].place);
    free(timeline->entries);
}

static Status add_range(void *context, const Row *row, Error *error) {
    Timeline *timeline = context;
    Entry *range = APPEND(timeline->entries, timeline->count);
    *range = (Entry){.place = text_copy(row->cells[2]), .line = row->line};
    TRY(read_time(timeline, row, 0, &range->time, error));
    TRY(read_time(timeline, row, 1, &range->end, error));
    if (range->end <= range->time)
        return error_set(error, STATUS_INVALID, "its end, %s, is not after its start, %s",
                         row->cells[1], row->cells[0]);
    return STATUS_OK;
}

Status ranges_read(const char *path, Time start, Ranges **out, Error *error) {
    static const Column columns[] = {{"start", true}, {"end", true}, {"place", true}, {0}};
    AUTO(Ranges) *ranges = NEW(Ranges, 1);
    ranges->timeline.start = start;
    TRY(timeline_read(&ranges->timeline, path, columns, add_range, error));
    for (size_t i = 1; i < ranges->timeline.count; i++) {
        Entry *range = &ranges->timeline.entries[i], *before = range - 1;
        if (range->time >= before->end)
            continue;
        if (!text_same_name(range->place, before->place))
            return error_set(error, STATUS_INVALID,
                             "%s: line %zu starts \"%s\" before \"%s\" of line %zu has ended", path,
                             range->line, range->place, before->place, before->line);
        /* Only the latest start is looked up, so it must cover what it lies within. */
        range->end = range->end > before->end ? range->end : before->end;
    }
    *out = TAKE(ranges);
    return STATUS_OK;
}

void ranges_free(Ranges *ranges) {
    if (ranges)
        timeline_clear(&ranges->timeline);
    free(ranges);
}

const char *ranges_place(const Ranges *ranges, Time time) {
    const Entry *range = timeline_find(&ranges->timeline, time);
    return range && time < range->end ? range->place : NULL;
}

static Status add_pose(void *context, const Row *row, Error *error) {
    Timeline *timeline = context;
    Entry *entry = APPEND(timeline->entries, timeline->count);
    entry->line = row->line;
    TRY(read_time(timeline, row, 0, &entry->time, error));
    return row_pose(row, 1, &entry->pose, error);
}

Status track_read(const char *path, Time start, Track **out, Error *error) {
    static const Column columns[] = {
        {"time", true}, {"x", true}, {"y", true}, {"theta", false}, {0}};
    AUTO(Track) *track = NEW(Track, 1);
    track->timeline.start = start;
    TRY(timeline_read(&track->timeline, path, columns, add_pose, error));
    *out = TAKE(track);
    return STATUS_OK;
}

void track_free(Track *track) {
    if (track)
        timeline_clear(&track->timeline);
    free(track);
}

Pose track_pose(const Track *track, Time time) {
    const Entry *before = timeline_find(&track->timeline, time);
    if (before && before->time == time)
        return before->pose;
    if (!before || before == &track->timeline.entries[track->timeline.count - 1])
        return (Pose){0};
    Pose a = before[0].pose, b = before[1].pose;
    Time gap = before[1].time - before[0].time;
    if (gap > LONG_GAP && hypot(b.x - a.x, b.y - a.y) > LONG_STEP_METRES)
        return (Pose){0};
    double share = (double)(time - before->time) / (double)gap;
    double turn = remainder(b.theta - a.theta, 2 * M_PI);
    Pose pose = {true, a.x + share * (b.x - a.x), a.y + share * (b.y - a.y),
                 remainder(a.theta + share * turn, 2 * M_PI)};
    return isfinite(pose.x + pose.y + pose.theta) ? pose : (Pose){0};
}
