/* Oriented basic image features (Crosier and Griffin, 2010), joint over two scales.
 *
 * From scale-normalised derivatives, with b = Lxx + Lyy and s = |(Lxx - Lyy, 2 Lxy)|, a pixel takes
 * the class with the highest score:
 *
 *     0       flat     flat (L + dark)
 *     1-4     slope    2 |(Lx, Ly)|          by its axis
 *     5, 6    blob     |b|                   dark, light
 *     7-14    line     (s + |b|) / sqrt 2    dark, light, each by its axis
 *     15-18   saddle   s                     by its axis
 *
 * All scores grow alike with the light, so the class does not depend on it. A slope has no sign,
 * because which side of an edge is the brighter does: a window is dark at night. */
#include "feature/grid.h"

#include <math.h>

static const Setting parameters[] = {
    CUE_INTEGER(halvings, 1, 0, 3),
    CUE_VARIANCE(fine, 0.5),
    CUE_VARIANCE(coarse, 3),
    CUE_NUMBER(flat, 0.05, 0.001, 1),
    CUE_NUMBER(dark, 10, 1, 255),
    CUE_GRID(1, 6),
    GRID_MASSES,
    {0},
};

typedef struct {
    const Plane *planes[2];
    float sigmas[2];
    Threshold flat;
} Scales;

static uint64_t symmetry_bins(const Cue *cue) {
    return cue->across * cue->down * SYMMETRY_CLASSES * SYMMETRY_CLASSES;
}

static void code_row(const void *context, const Filters *filters, int y, uint32_t *codes) {
    const Scales *scales = context;
    for (int i = 0; i < 2; i++) {
        const Plane *plane = scales->planes[i];
        filters->classify(codes, plane_row(plane, y), plane->stride, scales->sigmas[i],
                          scales->flat, plane->width);
    }
}

static Counts symmetry_count(const Cue *cue, Workspace *workspace) {
    const Plane *luma = planes_channel(workspace->planes, CHANNEL_LUMA, (int)cue->halvings);
    const double variances[] = {cue->fine, cue->coarse};
    Scales scales = {.flat = {(float)cue->flat, (float)cue->dark}};
    for (int i = 0; i < 2; i++) {
        scales.planes[i] = planes_smooth(workspace->planes, luma, variances[i]);
        scales.sigmas[i] = (float)sqrt(variances[i]);
    }
    return grid_count(cue, workspace, luma, code_row, &scales);
}

const CueKind symmetry_cue = {"symmetry", parameters, .bins = symmetry_bins,
                              .count = symmetry_count};
