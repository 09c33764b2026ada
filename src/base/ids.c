#include "base/ids.h"

#include "base/memory.h"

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
