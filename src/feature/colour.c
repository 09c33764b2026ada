/* A joint histogram of two opponent hues, R - B and 2G - R - B, and of brightness, T = R + G + B.
 *
 * A hue h counts as h / (|h| + knee (T + 3 dark)). That does not change with the strength of the
 * light, and it spends most bins near grey, where the walls and floors of buildings lie. `dark`
 * draws dim pixels, whose hue is mostly chance, towards grey. The levels of brightness run from 0
 * to twice the picture's mean, so that they do not follow the camera's exposure. */
#include "feature/grid.h"

static const Setting parameters[] = {
    CUE_NUMBER(knee, 0.2, 0.001, 10),
    CUE_NUMBER(dark, 10, 1, 255),
    CUE_INTEGER(bins, 21, 2, 64),
    CUE_INTEGER(levels, 4, 1, 32),
    CUE_GRID(1, 3),
    GRID_MASSES,
    {0},
};

enum {
    MEAN_STEP = 3
};

typedef struct {
    const Plane *rgb[3];
    Palette palette;
} Colours;

static uint64_t colour_bins(const Cue *cue) {
    return cue->across * cue->down * cue->bins * cue->bins * cue->levels;
}

static void code_row(const void *context, const Filters *filters, int y, uint32_t *codes) {
    const Colours *colours = context;
    const float *rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] = plane_row(colours->rgb[i], y);
    filters->colour(codes, rows, &colours->palette, colours->rgb[0]->width);
}

/* From a sample of the pixels; at least 1. */
static float mean_total(const Plane *const rgb[3]) {
    uint64_t sum = 0, samples = 0;
    for (int y = 0; y < rgb[0]->height; y += MEAN_STEP)
        for (int x = 0; x < rgb[0]->width; x += MEAN_STEP, samples++)
            sum +=
                (int)(plane_row(rgb[0], y)[x] + plane_row(rgb[1], y)[x] + plane_row(rgb[2], y)[x]);
    return sum > samples ? (float)sum / (float)samples : 1;
}

static Counts colour_count(const Cue *cue, Workspace *workspace) {
    Colours colours;
    for (Channel channel = CHANNEL_RED; channel <= CHANNEL_BLUE; channel++)
        colours.rgb[channel] = planes_channel(workspace->planes, channel, 0);
    float half = (float)cue->bins / 2;
    colours.palette = (Palette){
        .knee = (float)cue->knee,
        .dark = (float)(3 * cue->dark),
        .hue = {half, half, (int)cue->bins},
        .brightness = {(float)cue->levels / (2 * mean_total(colours.rgb)), 0, (int)cue->levels},
    };
    return grid_count(cue, workspace, colours.rgb[0], code_row, &colours);
}

const CueKind colour_cue = {"colour", parameters, .colour = true, .bins = colour_bins,
                            .count = colour_count};
