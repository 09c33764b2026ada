/* Descriptors laid out so that one more can be compared with all of them quickly.
 *
 * A distance depends on its two descriptors alone: not on which is the query, what else the bank
 * holds, the thread count or the instruction set. */
#pragma once

#include "base/pool.h"
#include "feature/recipe.h"

/* Immutable, and so thread-safe. */
typedef struct Bank Bank;

/* Keeps what it needs of the descriptors, of which there may be none. `recipe` must outlive it. */
Status bank_create(const Recipe *recipe, const Bytes *descriptors, size_t count, Pool *pool,
                   Bank **out, Error *error);
void bank_free(Bank *bank);
DEFINE_AUTO(Bank, bank_free);

size_t bank_bytes(const Bank *bank);

/* Sets out[cue * count + i] to the distance from `query` to descriptor i. Fails if the query is
 * of another dimension. `partner` may be NULL. */
Status bank_measure(const Bank *bank, Bytes query, Partner *partner, float *out, Error *error);

/* The last rows of the triangle of all distances: for each i from `first` to `count` - 1 and each
 * j < i, sets rows[i][cue * i + j]. */
Status bank_measure_triangle(const Recipe *recipe, const Bytes *descriptors, size_t count,
                             size_t first, float *const *rows, Pool *pool, Error *error);
