/* Cells blend into each other, so that what moves a little in the picture moves only a little
 * mass. Sharing each pixel between cells would multiply the counting. Instead each row shifts the
 * cells' boundaries by its own amount, spread evenly over `blend` cells, which shares whole regions
 * in the same proportions at no cost. */
#include "feature/grid.h"

#include <math.h>

/* From -1/2 to 1/2. Multiples of an irrational step fill that range evenly over any run of rows. */
static double shift_of(int y, double step) {
    return y * step - floor(y * step) - 0.5;
}

/* A plain wall or a tiled floor repeats one code over much of a picture, and would outweigh all
 * that sets the place apart; hence the square root. It would also magnify the chance in small
 * counts, so those under `bend` stay nearly linear. Codes met `rare` times or fewer are mostly
 * noise, yet each would cost as much to compare as any other. */
static Counts soften(const Cue *cue, Counts counts) {
    uint32_t largest = 0;
    for (size_t i = 0; i < counts.size; i++)
        largest = counts.counts[i] > largest ? counts.counts[i] : largest;
    uint32_t rare = largest > cue->rare ? cue->rare : 0;
    float bend = (float)cue->bend, root = sqrtf(bend);
    for (size_t i = 0; i < counts.size; i++) {
        uint32_t count = counts.counts[i] > rare ? counts.counts[i] - rare : 0;
        counts.counts[i] = (uint32_t)((sqrtf((float)count + bend) - root) * 4096);
    }
    return counts;
}

Counts grid_count(const Cue *cue, Workspace *workspace, const Plane *shape, RowCoder *coder,
                  const void *context) {
    int across = (int)cue->across, down = (int)cue->down;
    tally_begin(workspace->tally, cue->kind->bins(cue), (size_t)shape->width * shape->height);
    for (int y = 0; y < shape->height; y++) {
        int band = (int)((y + 0.5) * down / shape->height + cue->blend * shift_of(y, 0.618034));
        band = band < down ? band : down - 1;
        Quantiser columns = {(float)across / (float)shape->width,
                             (float)(cue->blend * shift_of(y, 0.414214)), across};
        workspace->filters->ramp(workspace->codes, band * across, columns, shape->width);
        coder(context, workspace->filters, y, workspace->codes);
        tally_add(workspace->tally, workspace->codes, shape->width);
    }
    return soften(cue, tally_end(workspace->tally));
}
