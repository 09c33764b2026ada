#include "store/ids.h"

int ids_compare(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

int64_t *ids_sorted(const int64_t *ids, size_t count, Arena *arena) {
    int64_t *sorted = arena_adopt(arena, memory_copy(ids, count, sizeof *ids));
    qsort(sorted, count, sizeof *sorted, ids_compare);
    return sorted;
}

bool ids_contain(const int64_t *sorted, size_t count, int64_t id) {
    return count && bsearch(&id, sorted, count, sizeof id, ids_compare);
}

FrameId *ids_held_by(const Model *model, Arena *arena) {
    const ModelView *view = model_view(model);
    FrameId *ids = ARENA_NEW(arena, FrameId, view->frame_count);
    for (size_t i = 0; i < view->frame_count; i++)
        ids[i] = view->frames[i].id;
    qsort(ids, view->frame_count, sizeof *ids, ids_compare);
    return ids;
}
