/* Frames from anything that the ffmpeg program reads: files, cameras and streams. */
#pragma once

#include "base/bytes.h"
#include "base/clock.h"

#include <stdio.h>

#define VIDEO_DEFAULT_RATE 5.0

/* `offset` is the time since the video began. */
typedef Status FrameVisitor(void *context, Bytes jpeg, Time offset, Error *error);

typedef struct {
    double rate;      /* frames to take from each second */
    bool skip_damage; /* go on past frames that do not decode, which otherwise is a failure */
} Sampling;

/* Visits frames, but none that only repeats the one before. Fails if ffmpeg does, or finds no
 * frame. "-" is standard input. */
Status video_read(const char *source, Sampling sampling, FrameVisitor *visit, void *context,
                  Error *error);

/* The same for what ffmpeg writes: JPEGs, each after lines that give its Content-length. */
Status video_parse(FILE *stream, double rate, FrameVisitor *visit, void *context, Error *error);

/* The last part of a path or URL, without a password or a query. The caller frees it. */
char *video_name(const char *source);
