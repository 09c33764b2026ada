/* Frames that travel in one request. They go as a form, which needs no base64, unless one has a
 * time, a pose or a name that a form cannot carry. */
#pragma once

#include "frames.h"

typedef struct {
    Frame **frames;
    size_t count;
} Parcel;

#define AUTO_PARCEL __attribute__((cleanup(parcel_clear))) Parcel

void parcel_clear(Parcel *parcel);
/* Every `step`th frame from `first` to before `end`, but those that are unreadable. */
Parcel parcel_pick(Frames *frames, size_t first, size_t end, size_t step);

/* Is it well within the API's limits? One frame always is, since it cannot be split. */
bool parcel_fits(const Parcel *parcel);

/* POSTs the frames, with their places and poses if they are to be taught. */
Status parcel_send(const Parcel *parcel, const Frames *frames, bool labelled, Client *client,
                   Call call, json_t **reply, Error *error);
