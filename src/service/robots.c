#include "service/robots.h"

#include "base/text.h"
#include "learn/tracker.h"
#include "service/feed.h"
#include "service/snapshot.h"

#include <stdio.h>
#include <string.h>

#define ONLINE_TIME (60 * TIME_SECOND)

enum {
    MAX_IN_FLIGHT = 64
};

struct Robot {
    char *name, *place;
    Tracker *tracker;
    double confidence;
    Time last_contact;
    int64_t frames, unrecognised, in_flight;
};

struct Robots {
    pthread_mutex_t lock;
    Robot **all; /* in order of name */
    size_t count, limit;
};

Robots *robots_create(int64_t limit) {
    Robots *robots = NEW(Robots, 1);
    pthread_mutex_init(&robots->lock, NULL);
    robots->limit = limit;
    return robots;
}

static void forget(Robots *robots, size_t index) {
    Robot *robot = robots->all[index];
    memmove(&robots->all[index], &robots->all[index + 1], (--robots->count - index) * sizeof robot);
    tracker_free(robot->tracker);
    free(robot->name);
    free(robot->place);
    free(robot);
}

void robots_free(Robots *robots) {
    while (robots->count)
        forget(robots, robots->count - 1);
    pthread_mutex_destroy(&robots->lock);
    free(robots->all);
    free(robots);
}

int64_t robots_online(Robots *robots) {
    LOCK(&robots->lock);
    int64_t count = 0;
    Time since = time_now() - ONLINE_TIME;
    for (size_t i = 0; i < robots->count; i++)
        count += robots->all[i]->last_contact >= since;
    return count;
}

static void forget_most_silent(Robots *robots) {
    size_t chosen = robots->count;
    for (size_t i = 0; i < robots->count; i++)
        if (!robots->all[i]->in_flight &&
            (chosen == robots->count ||
             robots->all[i]->last_contact < robots->all[chosen]->last_contact))
            chosen = i;
    if (chosen < robots->count)
        forget(robots, chosen);
}

static Robot *add(Robots *robots, const char *name) {
    if (robots->count >= robots->limit)
        forget_most_silent(robots);
    robots->all = memory_resize(robots->all, robots->count + 1, sizeof *robots->all);
    Robot **slot = &robots->all[robots->count++];
    for (; slot > robots->all && strcmp(slot[-1]->name, name) > 0; slot--)
        *slot = slot[-1];
    *slot = NEW(Robot, 1);
    **slot = (Robot){.name = text_copy(name), .tracker = tracker_create()};
    return *slot;
}

static int compare_name(const void *name, const void *robot) {
    return strcmp(name, (*(Robot *const *)robot)->name);
}

Status robots_enter(Robots *robots, const char *name, Robot **out, Error *error) {
    LOCK(&robots->lock);
    Robot **found = robots->count
                        ? bsearch(name, robots->all, robots->count, sizeof *found, compare_name)
                        : NULL;
    Robot *robot = found ? *found : add(robots, name);
    if (robot->in_flight >= MAX_IN_FLIGHT)
        return error_set(error, STATUS_BUSY,
                         "this robot has %d questions in flight; wait for their answers",
                         MAX_IN_FLIGHT);
    robot->in_flight++;
    *out = robot;
    return STATUS_OK;
}

void robots_leave(Robots *robots, Robot *robot) {
    LOCK(&robots->lock);
    robot->in_flight--;
}

static void announce(Feed *feed, const Robot *robot, int64_t version, Time time) {
    Event event = {EVENT_PLACE, version, .confidence = robot->confidence, .time = time};
    snprintf(event.robot, sizeof event.robot, "%s", robot->name);
    snprintf(event.place, sizeof event.place, "%s", robot->place ? robot->place : "");
    feed_post(feed, &event);
}

Candidate robots_track(Environment *environment, Robot *robot, const Snapshot *snapshot,
                       const Prediction *prediction, Time time) {
    LOCK(&environment->robots->lock);
    Candidate tracked = tracker_update(robot->tracker, snapshot->model, prediction, time);
    const char *place = tracked.place < 0 ? NULL : snapshot->view->places[tracked.place].name;
    robot->confidence = tracked.probability;
    robot->last_contact = time_now();
    robot->unrecognised += !prediction->recognised;
    if (!robot->frames++ || !text_equal(place, robot->place)) {
        free(robot->place);
        robot->place = text_copy(place);
        announce(environment->feed, robot, snapshot->version, time);
    }
    return tracked;
}

void ask_robots(Environment *environment, Arena *arena, RobotStatus **out, size_t *count) {
    Robots *robots = environment->robots;
    LOCK(&robots->lock);
    *out = ARENA_NEW(arena, RobotStatus, robots->count);
    *count = 0;
    for (size_t i = 0; i < robots->count; i++) {
        const Robot *robot = robots->all[i];
        if (robot->frames)
            (*out)[(*count)++] = (RobotStatus){arena_text(arena, robot->name),
                                               {arena_text(arena, robot->place), robot->confidence},
                                               robot->last_contact,
                                               robot->frames,
                                               robot->unrecognised};
    }
}
