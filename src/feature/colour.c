/* A joint histogram of two opponent hues, R - B and 2G - R - B, and of brightness, T = R + G + B.
 *
 * A hue h counts as h / (|h| + knee (T + noise)). That does not change with the strength of the
 * light, and it spends most bins near grey, where the walls and floors of buildings lie. `noise`
 * draws dark pixels, whose hue is mostly chance, towards grey. */
#include "feature/grid.h"

static const Setting parameters[] = {
    CUE_INTEGER(halvings, 1, 0, 3),
    CUE_NUMBER(knee, 0.1, 0.001, 10),
    CUE_NUMBER(noise, 30, 0.1, 765),
    CUE_INTEGER(bins, 25, 2, 64),
    CUE_INTEGER(levels, 4, 1, 32),
    CUE_GRID(1, 3, 0),
    {0},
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

static Counts colour_count(const Cue *cue, Workspace *workspace) {
    float half = (float)cue->bins / 2;
    Colours colours = {.palette = {.knee = (float)cue->knee,
                                   .dark = (float)cue->noise,
                                   .hue = {half, half, (int)cue->bins},
                                   .brightness = {(float)cue->levels / 766, 0, (int)cue->levels}}};
    for (Channel channel = CHANNEL_RED; channel <= CHANNEL_BLUE; channel++)
        colours.rgb[channel] = planes_channel(workspace->planes, channel, (int)cue->halvings);
    return grid_count(cue, workspace, colours.rgb[0], code_row, &colours);
}

const CueKind colour_cue = {"colour", parameters, true, colour_bins, colour_count};
