/* Histograms of pixel codes, one for each cell of a grid over the picture. */
#pragma once

#include "feature/cue.h"

/* Appends digits to the codes of row `y`, which start as the numbers of their cells. */
typedef void RowCoder(const void *context, const Filters *filters, int y, uint32_t *codes);

/* Counts the codes of every pixel of a plane of this shape, on the cue's grid. A bin's mass is the
 * square root of what it counts beyond the cue's `rare`. */
Counts grid_count(const Cue *cue, Workspace *workspace, const Plane *shape, RowCoder *coder,
                  const void *context);
