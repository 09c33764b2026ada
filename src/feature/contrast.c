/* The paper's histogram of first derivatives at two scales, after local contrast normalisation:
 *
 *     even = (L - G * L) / (G * |L - G * L| + noise)
 *
 * where G is a Gaussian of variance `surround`. A wall then looks the same in sunlight and in
 * shade, and `noise`, in grey levels, keeps a plain one from being stretched into texture. Each
 * scale-normalised derivative of `even` is cut into `bins` over -range to range. */
#include "feature/grid.h"

#include <math.h>

static const Setting parameters[] = {
    CUE_INTEGER(halvings, 1, 0, 3),
    CUE_VARIANCE(fine, 0.5),
    CUE_VARIANCE(coarse, 4),
    CUE_VARIANCE(surround, 16),
    CUE_NUMBER(noise, 1.5, 0.1, 255),
    CUE_NUMBER(range, 1.1, 0.01, 10),
    CUE_INTEGER(bins, 5, 2, 16),
    CUE_GRID(1, 6),
    GRID_MASSES,
    {0},
};

typedef struct {
    const Plane *planes[2];
    Quantiser quantisers[2];
} Scales;

static uint64_t contrast_bins(const Cue *cue) {
    return cue->across * cue->down * cue->bins * cue->bins * cue->bins * cue->bins;
}

static const Plane *even_out(const Cue *cue, Workspace *workspace) {
    const Plane *luma = planes_channel(workspace->planes, CHANNEL_LUMA, (int)cue->halvings);
    const Plane *mean = planes_smooth(workspace->planes, luma, cue->surround);
    Plane *deviation = planes_add(workspace->planes, luma->width, luma->height);
    for (int y = 0; y < luma->height; y++)
        workspace->filters->deviate(plane_row(deviation, y), plane_row(luma, y), plane_row(mean, y),
                                    luma->width);
    const Plane *spread = planes_smooth(workspace->planes, deviation, cue->surround);
    Plane *even = planes_add(workspace->planes, luma->width, luma->height);
    for (int y = 0; y < luma->height; y++)
        workspace->filters->standardise(plane_row(even, y), plane_row(luma, y), plane_row(mean, y),
                                        plane_row(spread, y), (float)cue->noise, luma->width);
    return even;
}

static void code_row(const void *context, const Filters *filters, int y, uint32_t *codes) {
    const Scales *scales = context;
    for (int i = 0; i < 2; i++) {
        const Plane *plane = scales->planes[i];
        for (Derivative along = DERIVATIVE_X; along <= DERIVATIVE_Y; along++)
            filters->quantise(codes, plane_row(plane, y), plane->stride, along,
                              scales->quantisers[i], plane->width);
    }
}

static Counts contrast_count(const Cue *cue, Workspace *workspace) {
    const Plane *even = even_out(cue, workspace);
    const double variances[] = {cue->fine, cue->coarse};
    double half = (double)cue->bins / 2;
    Scales scales;
    for (int i = 0; i < 2; i++) {
        scales.planes[i] = planes_smooth(workspace->planes, even, variances[i]);
        scales.quantisers[i] = (Quantiser){(float)(sqrt(variances[i]) * half / cue->range),
                                           (float)half, (int)cue->bins};
    }
    return grid_count(cue, workspace, even, code_row, &scales);
}

const CueKind contrast_cue = {"contrast", parameters, .bins = contrast_bins,
                              .count = contrast_count};
