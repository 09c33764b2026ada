/* Which sequences the paper's experiments teach, in which orders, and what they test on.
 *
 * Sequences are named as in IDOL2 and COLD: ROBOT_LIGHTING and then the number of the run. Runs 1
 * and 2 are twins, as are 3 and 4, which are later. Where no two names differ in just the number,
 * the sequences are taken as runs for the first experiment, and as lightings for the second, each
 * with its odd frames as the twin of its even ones. */
#pragma once

#include "base/arena.h"
#include "eval/corpus.h"

/* One order of teaching. A stage is a sequence, taught in several steps. */
typedef struct {
    size_t robot;
    Frames *stages, *tests;
} Ordering;

typedef struct {
    Ordering *orderings;
    size_t ordering_count, stage_count, test_count;
    size_t lightings; /* stages before the later period begins */
    bool halved;      /* the tests are alternate frames of the sequences taught */
} Protocol;

typedef struct {
    Protocol similar;  /* experiment 1: runs of one robot and lighting, tested on another run */
    Protocol changing; /* experiment 2: each lighting and then each again, tested on all twins */
    size_t robot_count;
} Design;

/* Looks at the names alone, in whatever order they come. Keeps at most `limit` orderings of each
 * experiment, evenly chosen. Everything in `*out` is the arena's. */
Status design_create(const Corpus *corpus, size_t limit, Arena *arena, Design *out, Error *error);
