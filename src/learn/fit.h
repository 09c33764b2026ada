/* Fits the kernel to an environment: gamma for each cue, and how much each cue counts. */
#pragma once

#include "learn/step.h"

/* Fits the draft's kernel again if that is due or `forced`, and then marks every place changed.
 * It is due when the frames or the places taught have doubled, or frames lie much farther apart
 * than they did. Needs the step's distances and groups. */
void fit_kernel(Step *step, bool forced);

/* Sets the draft's `impostor` from its vectors: the median of how familiar each would seem if its
 * own place had never been taught. Leaving out one frame instead would leak, through its
 * neighbours. */
void fit_impostor(Step *step);
