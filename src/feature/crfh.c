/* Composed receptive field histograms (Linde and Lindeberg, 2004).
 *
 * Each term is the luma smoothed at a variance t, or one of its derivatives, times t^(order / 2)
 * so that scales compare. It is cut into equal bins, over 0 to 255 or -128 to 128. A pixel's bins
 * are the digits of its place in one joint histogram, the first term's least significant. */
#include "feature/cue.h"

#include <math.h>
#include <string.h>

enum {
    BORDER = 15
};

static uint64_t crfh_bins(const Cue *cue) {
    uint64_t bins = 1;
    for (int i = 0; i < cue->term_count; i++)
        bins *= cue->terms[i].bins;
    return bins;
}

static Quantiser quantiser_of(const Term *term) {
    int bins = (int)term->bins;
    if (term->derivative == DERIVATIVE_NONE)
        return (Quantiser){(float)(bins / 255.0), 0, bins};
    double gain = term->derivative <= DERIVATIVE_Y ? sqrt(term->variance) : term->variance;
    return (Quantiser){(float)(gain * bins / 256), (float)bins / 2, bins};
}

/* A picture too thin for the whole border keeps its middle half. */
static int border_of(int side) {
    return side > 2 * BORDER ? BORDER : side / 4;
}

/* The rows within the border are cut into `parts`. */
static Counts count_part(const Cue *cue, Workspace *workspace, int part, int parts) {
    const Plane *luma = planes_channel(workspace->planes, CHANNEL_LUMA, 0);
    int left = border_of(luma->width), top = border_of(luma->height);
    int width = luma->width - 2 * left, height = luma->height - 2 * top;
    int first = top + height * part / parts, end = top + height * (part + 1) / parts;
    int terms = cue->term_count;
    const Plane *smoothed[CRFH_MOST_TERMS];
    Quantiser quantisers[CRFH_MOST_TERMS];
    for (int i = 0; i < terms; i++) {
        smoothed[i] =
            planes_smooth_rows(workspace->planes, luma, cue->terms[i].variance, first, end);
        quantisers[i] = quantiser_of(&cue->terms[i]);
    }
    tally_begin(workspace->tally, crfh_bins(cue), (size_t)luma->width * luma->height);
    for (int y = first; y < end; y++) {
        memset(workspace->codes, 0, width * sizeof *workspace->codes);
        for (int i = terms; i-- > 0;)
            workspace->filters->quantise(workspace->codes, plane_row(smoothed[i], y) + left,
                                         luma->stride, cue->terms[i].derivative, quantisers[i],
                                         width);
        tally_add(workspace->tally, workspace->codes, width);
    }
    return tally_end(workspace->tally);
}

static Counts crfh_count(const Cue *cue, Workspace *workspace) {
    return count_part(cue, workspace, 0, 1);
}

static Counts crfh_count_half(const Cue *cue, Workspace *workspace, int half) {
    return count_part(cue, workspace, half, 2);
}

const CueKind crfh_cue = {
    .name = "crfh", .bins = crfh_bins, .count = crfh_count, .count_half = crfh_count_half};
