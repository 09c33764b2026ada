/* The robots that ask one environment where they are, each with its tracker. Thread-safe. */
#pragma once

#include "learn/predict.h"
#include "service/ask.h"
#include "service/internal.h"

typedef struct Robot Robot;

Robots *robots_create(int64_t limit);
void robots_free(Robots *robots);

/* Those heard from in the last minute. */
int64_t robots_online(Robots *robots);

/* Begins a robot's question, unless it has its share in flight. Then call robots_leave(). */
Status robots_enter(Robots *robots, const char *name, Robot **out, Error *error);
void robots_leave(Robots *robots, Robot *robot);

/* Takes in a prediction, tells listeners if the robot has changed place, and gives that place. */
Candidate robots_track(Environment *environment, Robot *robot, const Snapshot *snapshot,
                       const Prediction *prediction, Time time);
