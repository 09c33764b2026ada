#include "service/compare.h"

#include "base/ids.h"

Comparison compare_models(const Model *from, const Model *to, Arena *arena) {
    const ModelView *before = model_view(from), *after = model_view(to);
    PlaceChange *places = ARENA_NEW(arena, PlaceChange, before->place_count + after->place_count);
    Comparison result = {.gained = after->vector_count,
                         .lost = before->vector_count,
                         .places = places,
                         .place_count = before->place_count};
    for (size_t i = 0; i < before->place_count; i++)
        places[i] = (PlaceChange){arena_text(arena, before->places[i].name),
                                  .lost = before->places[i].vectors};
    int row_of[MODEL_MAX_PLACES];
    for (size_t i = 0; i < after->place_count; i++) {
        row_of[i] = model_find_place(from, after->places[i].name);
        if (row_of[i] < 0) {
            row_of[i] = result.place_count++;
            places[row_of[i]].name = arena_text(arena, after->places[i].name);
        }
        places[row_of[i]].gained = after->places[i].vectors;
    }

    /* So far all is lost and gained again; now take away what stayed in its place. */
    AUTO_FREE HeldFrame *old = memory_copy(before->vectors, before->vector_count, sizeof *old);
    qsort(old, before->vector_count, sizeof *old, ids_compare);
    for (size_t i = 0; i < after->vector_count; i++) {
        const HeldFrame *vector = &after->vectors[i];
        const HeldFrame *same =
            bsearch(vector, old, before->vector_count, sizeof *old, ids_compare);
        if (same && same->place == row_of[vector->place]) {
            places[same->place].gained--;
            places[same->place].lost--;
            result.gained--;
            result.lost--;
        }
    }
    return result;
}
