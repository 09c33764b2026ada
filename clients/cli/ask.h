/* Asking the server about many frames. */
#pragma once

#include "frames.h"

/* Could the server have failed so because of one frame? */
bool ask_blames_frame(Status status);

/* Gives an array with a prediction for each frame, or null for one that is unreadable. Those that
 * the server cannot read are named and marked on the way. */
Status ask_all(Invocation *invocation, Frames *frames, json_t *query, json_t **predictions,
               Error *error);
