/* All that the learner knows about a recipe. A descriptor has one part for each cue, and two
 * descriptors have one distance for each: from 0 to about 2, and 0 from a descriptor to itself. */
#pragma once

#include <stdbool.h>

enum {
    CUES_MAX = 8
};

typedef struct {
    int count;
    int colour;  /* the cue that depends on colour, or -1 */
    bool direct; /* the kernel is 1 - distance, in place of exp(-gamma distance) */
} Cues;
