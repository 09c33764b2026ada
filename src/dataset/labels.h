/* Labels without labelling: the place of a frame from when it was taken, or from where. */
#pragma once

#include "base/bytes.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/pose.h"

/* A time of less than a year counts from `start`, the start of the recording; any other is left
 * as it is. The tables' times are read so. */
Time labels_anchor(Time time, Time start);

/* A table with the columns start, end and place. Ranges of different places may not overlap. */
typedef struct Ranges Ranges;

Status ranges_read(const char *path, Time start, Ranges **out, Error *error);
void ranges_free(Ranges *ranges);
DEFINE_AUTO(Ranges, ranges_free);
/* The place of the range with start <= time < end, or NULL. */
const char *ranges_place(const Ranges *ranges, Time time);

/* A table with the columns time, x, y and optionally theta, in any order of time. */
typedef struct Track Track;

Status track_read(const char *path, Time start, Track **out, Error *error);
void track_free(Track *track);
DEFINE_AUTO(Track, track_free);
/* Interpolates between the poses on either side. The pose is not known beyond the track's ends,
 * nor where the robot moved over a metre in a gap of over two seconds. */
Pose track_pose(const Track *track, Time time);

/* A floor plan: {"margin": 0.5, "rooms": [{"place": NAME, "polygon": [[x, y], ...]}, ...]}.
 * The margin is optional, and a place may have several polygons. */
typedef struct Rooms Rooms;

Status rooms_read(const char *path, Rooms **out, Error *error);
void rooms_free(Rooms *rooms);
DEFINE_AUTO(Rooms, rooms_free);
/* The place whose polygon holds the point. NULL if none does, or if a polygon of another place is
 * nearer than the margin, since a camera in a doorway sees both. */
const char *rooms_place(const Rooms *rooms, Point point);
