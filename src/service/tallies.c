#include "service/tallies.h"

#include "base/text.h"

PlaceTally *tallies_row(Tallies *tallies, const char *place) {
    AUTO_FREE char *folded = text_fold(place);
    for (size_t i = 0; i < tallies->count; i++)
        if (text_equal(tallies->folded[i], folded))
            return &tallies->rows[i];
    if (tallies->count == MODEL_MAX_PLACES)
        return NULL;
    int known = model_find_place(tallies->model, place);
    tallies->unknown += known < 0;
    tallies->folded[tallies->count] = arena_adopt(tallies->arena, TAKE(folded));
    PlaceTally *row = &tallies->rows[tallies->count++];
    const char *spelling = known < 0 ? place : model_view(tallies->model)->places[known].name;
    row->name = arena_adopt(tallies->arena, text_trim(spelling));
    return row;
}

Status tallies_add(Tallies *tallies, const char *place, int64_t frames, Error *error) {
    PlaceTally *row = tallies_row(tallies, place);
    if (!row || model_view(tallies->model)->place_count + tallies->unknown > MODEL_MAX_PLACES)
        return error_set(error, STATUS_UNPROCESSABLE,
                         "with \"%s\" there would be more than %d places; merge or delete some, "
                         "or use another environment",
                         place, MODEL_MAX_PLACES);
    row->frames += frames;
    return STATUS_OK;
}

void tallies_finish(const Tallies *tallies, Batch *batch) {
    batch->places =
        arena_adopt(tallies->arena, memory_copy(tallies->rows, tallies->count, sizeof(PlaceTally)));
    batch->place_count = tallies->count;
    batch->frames = 0;
    for (size_t i = 0; i < tallies->count; i++)
        batch->frames += tallies->rows[i].frames;
}
