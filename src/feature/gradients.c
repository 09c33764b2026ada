/* Histograms of unsigned gradient orientation on a grid, at two scales (Dalal and Triggs, 2005).
 * Each cell is normalised alone, so that a lit part of the picture does not outweigh a dark one.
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
    CUE_INTEGER(halvings, 1, 0, 3),   CUE_VARIANCE(fine, 0.5), CUE_VARIANCE(coarse, 2),
    CUE_NUMBER(knee, 255, 0.01, 255), CUE_GRID(6, 6, 1),       {0},
};

enum {
    CELL_MASS = 1 << 16
};

static uint64_t gradients_bins(const Cue *cue) {
    return 2 * cue->across * cue->down * ORIENTATIONS;
}

/* How much of pixel `at`, along a side of `size`, belongs to one of `cells` that blend linearly. */
static float share_of(int at, int size, int cell, int64_t cells, double blend) {
    double inside = 0.5 - fabs((at + 0.5) * (double)cells / size - (cell + 0.5));
    double share = 0.5 + inside / (blend + 1e-6);
    return share < 0 ? 0 : share > 1 ? 1 : (float)share;
}

static void vote(const float projections[ORIENTATIONS], uint32_t masses[ORIENTATIONS],
                 float noise) {
    float votes[ORIENTATIONS], total = 0;
    for (int k = 0; k < ORIENTATIONS; k++) {
        float bend = projections[(k + 1) % ORIENTATIONS] +
                     projections[(k + ORIENTATIONS - 1) % ORIENTATIONS] -
                     2 * 0.92387953F * projections[k];
        votes[k] = (bend > 0 ? bend : 0) + noise;
        total += votes[k];
    }
    for (int k = 0; k < ORIENTATIONS; k++)
        masses[k] = (uint32_t)(votes[k] / total * CELL_MASS);
}

static void count_band(const Cue *cue, Workspace *workspace, const Plane *plane, int band,
                       uint32_t *masses) {
    Plane *sums = planes_add(workspace->planes, plane->width, ORIENTATIONS);
    memset(sums->pixels, 0, ORIENTATIONS * sums->stride * sizeof(float));
    for (int y = 0; y < plane->height; y++) {
        float share = share_of(y, plane->height, band, cue->down, cue->blend);
        if (share > 0)
            workspace->filters->project(sums->pixels, sums->stride, plane_row(plane, y),
                                        plane->stride, share, (float)cue->knee, plane->width);
    }
    for (int cell = 0; cell < cue->across; cell++) {
        float projections[ORIENTATIONS] = {0};
        for (int x = 0; x < plane->width; x++) {
            float share = share_of(x, plane->width, cell, cue->across, cue->blend);
            for (int k = 0; share > 0 && k < ORIENTATIONS; k++)
                projections[k] += share * plane_row(sums, k)[x];
        }
        vote(projections, masses + cell * ORIENTATIONS, 1e-3F);
    }
}

static Counts gradients_count(const Cue *cue, Workspace *workspace) {
    const Plane *luma = planes_channel(workspace->planes, CHANNEL_LUMA, (int)cue->halvings);
    Counts counts = tally_dense(workspace->tally, gradients_bins(cue));
    const double variances[] = {cue->fine, cue->coarse};
    uint32_t *masses = counts.counts;
    for (int i = 0; i < 2; i++) {
        const Plane *smoothed = planes_smooth(workspace->planes, luma, variances[i]);
        for (int band = 0; band < cue->down; band++, masses += cue->across * ORIENTATIONS)
            count_band(cue, workspace, smoothed, band, masses);
    }
    return counts;
}

const CueKind gradients_cue = {"gradients", parameters, .bins = gradients_bins,
                               .count = gradients_count};
