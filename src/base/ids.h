/* Sets of frames or batches, as sorted arrays of their ids. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* For qsort() and bsearch() on ids, or on records that begin with one. */
int ids_compare(const void *a, const void *b);

int64_t *ids_sorted(const int64_t *ids, size_t count, Arena *arena);
bool ids_contain(const int64_t *sorted, size_t count, int64_t id);
