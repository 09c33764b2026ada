/* Each loop of feature/filters.h beside a plain reference, which works in doubles and angles. */
#include "loops.h"

#include "base/memory.h"
#include "base/random.h"
#include "feature/filters.h"

#include <math.h>
#include <string.h>

extern const Filters filters_wide;

enum {
    MOST_COUNT = 3 * FILTER_BLOCK,
    STRIDE = 2 * MOST_COUNT + 2,
    RADIUS = 4,
    TRIALS = 40,
    PRIOR_CODE = 3,
    PRIOR_SUM = 1,
};

typedef struct {
    const Filters *filters;
    Random random;
    int count;
    uint8_t bytes[MOST_COUNT];
    float pixels[(2 * RADIUS + 1) * STRIDE];
    const float *row; /* the middle one */
    float out[ORIENTATIONS * STRIDE];
    uint32_t codes[MOST_COUNT];
    uint64_t *digest;
    bool wrong;
} Trial;

static float any(Trial *trial, double low, double high) {
    return (float)random_between(&trial->random, low, high);
}

static void expect_value(Trial *trial, int at, double value) {
    trial->wrong |= !(fabs(trial->out[at] - value) <= 1e-4 * (1 + fabs(value)));
    digest_add(trial->digest, &trial->out[at], sizeof *trial->out);
}

static void expect_code(Trial *trial, int at, uint32_t code) {
    trial->wrong |= trial->codes[at] != code;
    digest_add(trial->digest, &trial->codes[at], sizeof *trial->codes);
}

static int bin_of(double value, Quantiser quantiser) {
    return (int)fmin(fmax(floor(value * quantiser.scale + quantiser.offset), 0),
                     quantiser.bins - 1);
}

static double differentiate(const float *at, int x_order, int y_order) {
    static const double taps[3][3] = {{0, 1, 0}, {-0.5, 0, 0.5}, {1, -2, 1}};
    double sum = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += taps[x_order][x + 1] * taps[y_order][y + 1] * at[y * STRIDE + x];
    return sum;
}

static void try_widen(Trial *trial) {
    trial->filters->widen(trial->out, trial->bytes, trial->count);
    for (int x = 0; x < trial->count; x++)
        expect_value(trial, x, trial->bytes[x]);
}

static void try_halve(Trial *trial) {
    const float *block = trial->row;
    trial->filters->halve(trial->out, block, block + STRIDE, trial->count);
    for (int x = 0; x < trial->count; x++, block += 2)
        expect_value(trial, x, (block[0] + block[1] + block[STRIDE] + block[STRIDE + 1]) / 4.0);
}

static void try_convolve(Trial *trial) {
    int radius = (int)random_below(&trial->random, RADIUS + 1);
    const float *rows[2 * RADIUS + 1];
    float taps[RADIUS + 1];
    for (int k = -RADIUS; k <= RADIUS; k++) {
        rows[RADIUS + k] = trial->row + k * STRIDE;
        taps[abs(k)] = any(trial, 0, 1);
    }
    trial->filters->convolve(trial->out, rows + RADIUS, taps, radius, trial->count);
    for (int x = 0; x < trial->count; x++) {
        double sum = 0;
        for (int k = -radius; k <= radius; k++)
            sum += (double)taps[abs(k)] * trial->row[k * STRIDE + x];
        expect_value(trial, x, sum);
    }
}

static void try_quantise(Trial *trial) {
    static const int orders[DERIVATIVE_COUNT][2] = {{0, 0}, {1, 0}, {0, 1}, {2, 0}, {1, 1}, {0, 2}};
    Derivative derivative = random_below(&trial->random, DERIVATIVE_COUNT);
    Quantiser quantiser = {any(trial, 0.01, 0.2), 4, 9};
    trial->filters->quantise(trial->codes, trial->row, STRIDE, derivative, quantiser, trial->count);
    for (int x = 0; x < trial->count; x++) {
        double value = differentiate(trial->row + x, orders[derivative][0], orders[derivative][1]);
        expect_code(trial, x, PRIOR_CODE * quantiser.bins + bin_of(value, quantiser));
    }
}

static void try_ramp(Trial *trial) {
    Quantiser quantiser = {any(trial, 0.01, 0.2), -0.7F, 5};
    trial->filters->ramp(trial->codes, 10, quantiser, trial->count);
    for (int x = 0; x < trial->count; x++)
        expect_code(trial, x, 10 + bin_of(x, quantiser));
}

static void try_deviate(Trial *trial) {
    const float *row = trial->row, *mean = row + STRIDE;
    trial->filters->deviate(trial->out, row, mean, trial->count);
    for (int x = 0; x < trial->count; x++)
        expect_value(trial, x, fabs((double)row[x] - mean[x]));
}

static void try_standardise(Trial *trial) {
    const float *row = trial->row, *mean = row + STRIDE, *spread = row - STRIDE;
    trial->filters->standardise(trial->out, row, mean, spread, 2, trial->count);
    for (int x = 0; x < trial->count; x++)
        expect_value(trial, x, ((double)row[x] - mean[x]) / (spread[x] + 2));
}

static int symmetry_at(const float *at, double sigma, Threshold flat) {
    double dx = sigma * differentiate(at, 1, 0), dy = sigma * differentiate(at, 0, 1);
    double dxx = sigma * sigma * differentiate(at, 2, 0);
    double dxy = sigma * sigma * differentiate(at, 1, 1);
    double dyy = sigma * sigma * differentiate(at, 0, 2);
    double blob = dxx + dyy, saddle = hypot(dxx - dyy, 2 * dxy);
    int slope = (int)lround(atan2(dy, dx) * 4 / M_PI + 8) % 4;
    int axis = (int)lround(atan2(2 * dxy, dxx - dyy) * 2 / M_PI + 4) % 4;
    const struct {
        double score;
        int class;
    } choices[] = {
        {flat.fraction * (*at + flat.dark), 0},
        {2 * hypot(dx, dy), 1 + slope},
        {blob, 5},
        {-blob, 6},
        {(saddle + blob) / M_SQRT2, 7 + axis},
        {(saddle - blob) / M_SQRT2, 11 + axis},
        {saddle, 15 + axis},
    };
    size_t best = 0;
    for (size_t i = 1; i < COUNT_OF(choices); i++)
        if (choices[i].score > choices[best].score)
            best = i;
    return choices[best].class;
}

static void try_classify(Trial *trial) {
    float sigma = any(trial, 0.5, 2);
    Threshold flat = {any(trial, 0, 1), 10};
    trial->filters->classify(trial->codes, trial->row, STRIDE, sigma, flat, trial->count);
    for (int x = 0; x < trial->count; x++)
        expect_code(trial, x,
                    PRIOR_CODE * SYMMETRY_CLASSES + symmetry_at(trial->row + x, sigma, flat));
}

static void try_colour(Trial *trial) {
    const float *rgb[] = {trial->row - STRIDE, trial->row, trial->row + STRIDE};
    Palette palette = {any(trial, 0.05, 1), 30, {3.5F, 3.5F, 7}, {0.007F, 0, 4}};
    trial->filters->colour(trial->codes, rgb, &palette, trial->count);
    for (int x = 0; x < trial->count; x++) {
        double red = rgb[0][x], green = rgb[1][x], blue = rgb[2][x], total = red + green + blue;
        const double hues[] = {red - blue, 2 * green - red - blue};
        double knee = palette.knee * (total + palette.dark);
        int code = PRIOR_CODE;
        for (int i = 0; i < 2; i++)
            code = code * palette.hue.bins + bin_of(hues[i] / (fabs(hues[i]) + knee), palette.hue);
        expect_code(trial, x, code * palette.brightness.bins + bin_of(total, palette.brightness));
    }
}

static void try_project(Trial *trial) {
    float share = any(trial, 0, 1);
    Threshold faint = {any(trial, 0.01, 0.5), 10};
    trial->filters->project(trial->out, trial->row, STRIDE, share, faint, trial->count);
    for (int x = 0; x < trial->count; x++) {
        double dx = differentiate(trial->row + x, 1, 0), dy = differentiate(trial->row + x, 0, 1);
        double least = faint.fraction * (trial->row[x] + faint.dark);
        double vote = share * pow(1 + pow(least / hypot(dx, dy), 2), -2);
        for (int k = 0; k < ORIENTATIONS; k++)
            expect_value(trial, k * STRIDE + x,
                         PRIOR_SUM + vote * fabs(cos(atan2(dy, dx) - k * M_PI / ORIENTATIONS)));
    }
}

static void prepare(Trial *trial) {
    trial->count = 1 + (int)random_below(&trial->random, MOST_COUNT);
    trial->row = trial->pixels + RADIUS * STRIDE + 1;
    for (size_t i = 0; i < COUNT_OF(trial->pixels); i++)
        trial->pixels[i] = any(trial, 0, 255);
    for (size_t i = 0; i < COUNT_OF(trial->out); i++)
        trial->out[i] = PRIOR_SUM;
    for (int i = 0; i < MOST_COUNT; i++) {
        trial->bytes[i] = random_next(&trial->random);
        trial->codes[i] = PRIOR_CODE;
    }
}

const char *check_filters(CpuSet set, uint64_t *digest) {
    static const struct {
        const char *name;
        void (*run)(Trial *trial);
    } loops[] = {
        {"widen", try_widen},       {"halve", try_halve},
        {"convolve", try_convolve}, {"quantise", try_quantise},
        {"ramp", try_ramp},         {"deviate", try_deviate},
        {"colour", try_colour},     {"standardise", try_standardise},
        {"classify", try_classify}, {"project", try_project},
    };
    Trial trial = {.filters = LOOPS_PICK(filters, set), .digest = digest};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        for (int round = 0; round < TRIALS; round++) {
            prepare(&trial);
            loops[i].run(&trial);
        }
        if (trial.wrong)
            return loops[i].name;
    }
    return NULL;
}
