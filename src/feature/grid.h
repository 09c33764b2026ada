/* Histograms of pixel codes, one for each cell of a grid over the picture. */
#pragma once

#include "feature/cue.h"

/* Rows for a table of parameters. */
#define GRID_MASSES CUE_INTEGER(rare, 1, 0, 100), CUE_INTEGER(bend, 4, 0, 1000)

/* Appends digits to the codes of row `y`, which start as the numbers of their cells. */
typedef void RowCoder(const void *context, const Filters *filters, int y, uint32_t *codes);

/* Counts the codes of every pixel of a plane of this shape, on the cue's grid. A bin with n pixels
 * beyond the cue's `rare` has the mass sqrt(n + bend) - sqrt(bend). */
Counts grid_count(const Cue *cue, Workspace *workspace, const Plane *shape, RowCoder *coder,
                  const void *context);
