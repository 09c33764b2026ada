/* Counting a batch's frames by place. */
#pragma once

#include "learn/model.h"
#include "store/records.h"

/* Gathers PlaceTally rows, one for each place in any spelling. Start with the first two fields. */
typedef struct {
    const Model *model; /* whose spellings are used, for the places that it knows */
    Arena *arena;
    PlaceTally rows[MODEL_MAX_PLACES];
    const char *folded[MODEL_MAX_PLACES];
    size_t count, unknown; /* rows, and those of them that the model does not know */
} Tallies;

/* The place's row, which is added if need be. NULL if there is no room for it. */
PlaceTally *tallies_row(Tallies *tallies, const char *place);

/* Counts frames for a place. Fails if the model could not take so many places. */
Status tallies_add(Tallies *tallies, const char *place, int64_t frames, Error *error);

/* Gives the rows to `batch`, and sets its count of frames. */
void tallies_finish(const Tallies *tallies, Batch *batch);
