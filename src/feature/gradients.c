/* Histograms of unsigned gradient orientation on a grid, at two scales (Dalal and Triggs, 2005).
 *
 * A pixel's vote rises from 0 to 1 as its scale-normalised gradient passes flat (L + dark). So the
 * noise of a dim picture has no say, and an edge in the shade has as much as one in the sun. Each
 * cell is divided by the square root of its votes, so that a busy one counts for more than an
 * empty one, but not in proportion.
 *
 * No angle is computed. With p[k] = |g . u[k]| for unit vectors a step d apart,
 *
 *     p[k - 1] + p[k + 1] - 2 cos(d) p[k]
 *
 * is 0 unless the edge runs within d of u[k], and rises evenly towards it: a soft vote. It is
 * linear in p, so only the sums of p are kept for pixels, and the votes are taken for cells. */
#include "feature/cue.h"

#include <math.h>
#include <string.h>

static const Setting parameters[] = {
    CUE_INTEGER(halvings, 1, 0, 3),
    CUE_VARIANCE(fine, 0.25),
    CUE_VARIANCE(coarse, 2),
    CUE_NUMBER(flat, 0.05, 0.001, 1),
    CUE_NUMBER(dark, 10, 1, 255),
    CUE_GRID(4, 6),
    {0},
};

static uint64_t gradients_bins(const Cue *cue) {
    return 2 * cue->across * cue->down * ORIENTATIONS;
}

/* The pixels along one side that have a share in a cell. Cells blend linearly into each other. */
typedef struct {
    int first, end;
    float centre, peak, slope;
} Span;

static Span span_of(int cell, int64_t cells, int size, double blend) {
    double width = (double)size / (double)cells, centre = (cell + 0.5) * width - 0.5;
    double reach = width * (1 + blend) / 2, slope = 1 / (width * blend + 1e-3);
    return (Span){(int)fmax(ceil(centre - reach), 0), (int)fmin(ceil(centre + reach), size),
                  (float)centre, (float)(reach * slope), (float)slope};
}

static float share_of(const Span *span, int at) {
    float share = span->peak - fabsf((float)at - span->centre) * span->slope;
    return share < 1 ? share : 1;
}

static void vote(const float projections[ORIENTATIONS], uint32_t masses[ORIENTATIONS]) {
    const float cosine = 0.92387953F, least = 1e-3F; /* a cell with no edges is left even */
    float votes[ORIENTATIONS], total = 0;
    for (int k = 0; k < ORIENTATIONS; k++) {
        float bend = projections[(k + 1) % ORIENTATIONS] +
                     projections[(k + ORIENTATIONS - 1) % ORIENTATIONS] -
                     2 * cosine * projections[k];
        votes[k] = (bend > 0 ? bend : 0) + least;
        total += votes[k];
    }
    float scale = 65536 / sqrtf(total);
    for (int k = 0; k < ORIENTATIONS; k++)
        masses[k] = (uint32_t)(votes[k] * scale);
}

/* `sums` has a row for each orientation, summed down one band of the picture. */
static void vote_in_band(const Cue *cue, const Plane *sums, uint32_t *masses) {
    for (int cell = 0; cell < cue->across; cell++, masses += ORIENTATIONS) {
        Span columns = span_of(cell, cue->across, sums->width, cue->blend);
        float projections[ORIENTATIONS] = {0};
        for (int x = columns.first; x < columns.end; x++) {
            float share = share_of(&columns, x);
#pragma GCC unroll 8
            for (int k = 0; k < ORIENTATIONS; k++)
                projections[k] += share * plane_row(sums, k)[x];
        }
        vote(projections, masses);
    }
}

static void count_scale(const Cue *cue, Workspace *workspace, double variance, uint32_t *masses) {
    const Plane *luma = planes_channel(workspace->planes, CHANNEL_LUMA, (int)cue->halvings);
    const Plane *plane = planes_smooth(workspace->planes, luma, variance);
    Plane *sums = planes_add(workspace->planes, plane->width, ORIENTATIONS);
    Threshold faint = {(float)(cue->flat / sqrt(variance)), (float)cue->dark};
    for (int band = 0; band < cue->down; band++, masses += cue->across * ORIENTATIONS) {
        Span rows = span_of(band, cue->down, plane->height, cue->blend);
        memset(sums->pixels, 0, ORIENTATIONS * sums->stride * sizeof(float));
        for (int y = rows.first; y < rows.end; y++)
            workspace->filters->project(sums->pixels, plane_row(plane, y), plane->stride,
                                        share_of(&rows, y), faint, plane->width);
        vote_in_band(cue, sums, masses);
    }
}

static Counts gradients_count(const Cue *cue, Workspace *workspace) {
    Counts counts = tally_dense(workspace->tally, gradients_bins(cue));
    count_scale(cue, workspace, cue->fine, counts.counts);
    count_scale(cue, workspace, cue->coarse, counts.counts + counts.size / 2);
    return counts;
}

const CueKind gradients_cue = {"gradients", parameters, .bins = gradients_bins,
                               .count = gradients_count};
