/* Deciding which of a model's frames a Match means. */
#pragma once

#include "learn/model.h"
#include "store/records.h"

typedef struct {
    Match match;
    int place;
} Matcher;

/* It lasts as long as `match` and `arena`. */
Matcher matcher_create(const Match *match, const Model *model, Arena *arena);

/* `place` is the frame's place in that model. */
bool matcher_accepts(const Matcher *matcher, const Provenance *frame, int place);
