/* SIFT features under the match kernel (Wallraven, Caputo and Graf 2003):
 *
 *     K(A, B) = (M(A, B) + M(B, A)) / 2,   M(A, B) = mean over a of max over b of k(a, b)
 *
 * where k(a, b) = exp(-|a - b|^2 / width) for features of norm 1. It is not positive definite.
 * The recipe is sift(features, width), and the distance is 1 - K. */
#include "feature/sift.h"

#include "base/text.h"
#include "feature/copies.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    LONG_SIDE = 320,
    DISTANCE_STEP = 8, /* squared distances that share an entry of the table */
    KERNEL_ONE = UINT16_MAX,
};

static const double USUAL_WIDTH = 0.5, LEAST_WIDTH = 0.01, MOST_WIDTH = 10;

typedef struct {
    int features;
    uint16_t local_kernel[INT16_MAX / DISTANCE_STEP + 1];
} Plan;

/* Reads a number that ends at `end`, and moves past that. */
static bool read_argument(const char **text, char end, double *out) {
    const char *stop = strchr(*text, end);
    if (!stop)
        return false;
    AUTO_FREE char *written = text_format("%.*s", (int)(stop - *text), *text);
    AUTO_FREE char *number = text_trim(written);
    *text = stop + 1;
    return text_to_number(number, out);
}

static bool read_arguments(const char *text, double *features, double *width) {
    return *text++ == '(' && read_argument(&text, ',', features) &&
           read_argument(&text, ')', width) && !*text && *features >= 1 &&
           *features <= SIFT_MAX_FEATURES && *features == floor(*features) &&
           *width >= LEAST_WIDTH && *width <= MOST_WIDTH;
}

static Status parse(const char *text, Recipe *recipe, Error *error) {
    double features = SIFT_MAX_FEATURES, width = USUAL_WIDTH;
    text += strlen("sift");
    if (*text && !read_arguments(text, &features, &width))
        return error_set(error, STATUS_INVALID,
                         "write sift, or sift(FEATURES,WIDTH) with 1 to %d features and a width "
                         "from %g to %g",
                         SIFT_MAX_FEATURES, LEAST_WIDTH, MOST_WIDTH);
    width = round(width * 1000) / 1000; /* so that the text holds all of it */

    Plan *plan = recipe->plan = NEW(Plan, 1);
    plan->features = (int)features;
    for (size_t i = 0; i < COUNT_OF(plan->local_kernel); i++) {
        double distance = (double)i * DISTANCE_STEP / (SIFT_NORM * SIFT_NORM);
        plan->local_kernel[i] = (uint16_t)lround(KERNEL_ONE * exp(-distance / width));
    }
    recipe->text = text_format("sift(%d,%g)", plan->features, width);
    recipe->cues = (Cues){.count = 1, .colour = -1, .direct = true};
    recipe->cue_names[0] = "sift";
    recipe->request.long_side = LONG_SIDE;
    return STATUS_OK;
}

static Status describe(const Recipe *recipe, void **scratch, Partner *partner, const Image *image,
                       Buffer *out, Error *error) {
    (void)scratch, (void)partner, (void)error;
    sift_detect(image, ((const Plan *)recipe->plan)->features, out);
    return STATUS_OK;
}

static int count_features(Bytes descriptor) {
    return (int)(descriptor.size / SIFT_LENGTH);
}

static int square_of(Bytes descriptor, int feature) {
    const uint8_t *values = descriptor.data + feature * SIFT_LENGTH;
    int square = 0;
    for (int k = 0; k < SIFT_LENGTH; k++)
        square += values[k] * values[k];
    return square;
}

static Status check(const Recipe *recipe, Bytes descriptor, Error *error) {
    size_t most = ((const Plan *)recipe->plan)->features;
    bool sound = descriptor.size && descriptor.size % SIFT_LENGTH == 0 &&
                 descriptor.size <= most * SIFT_LENGTH;
    for (int i = 0; sound && i < count_features(descriptor); i++)
        sound = square_of(descriptor, i) <= SIFT_MAX_SQUARE;
    return sound ? STATUS_OK : error_set(error, STATUS_INVALID, "stored SIFT features are damaged");
}

void sift_make_columns(Bytes descriptor, FeatureColumns *columns) {
    *columns = (FeatureColumns){.count = count_features(descriptor)};
    for (int i = 0; i < SIFT_MAX_FEATURES; i++)
        columns->squares[i] = i < columns->count ? square_of(descriptor, i) : INT16_MAX;
    for (int i = 0; i < columns->count; i++)
        for (int k = 0; k < SIFT_LENGTH; k++)
            columns->values[k][i] = descriptor.data[i * SIFT_LENGTH + k];
}

static double mean_match(const Plan *plan, const uint16_t *nearest, int count) {
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += plan->local_kernel[nearest[i] / DISTANCE_STEP];
    return sum / ((double)count * KERNEL_ONE);
}

static void measure(const void *index, Bytes query, size_t first, float *out) {
    const Copies *copies = index;
    const Plan *plan = copies->recipe->plan;
    const MetricLoops *loops = SIMD_PICK(metric_loops, cpu_chosen());
    FeatureColumns columns;
    sift_make_columns(query, &columns);
    for (size_t i = first; i < copies->count; i++) {
        uint16_t theirs[SIFT_MAX_FEATURES], ours[SIFT_MAX_FEATURES];
        int count = count_features(copies->descriptors[i]);
        loops->match(copies->descriptors[i].data, count, &columns, theirs, ours);
        double both = mean_match(plan, theirs, count) + mean_match(plan, ours, columns.count);
        out[i] = (float)(1 - both / 2);
    }
}

const Family sift_family = {
    .name = "sift",
    .parse = parse,
    .describe_image = describe,
    .check = check,
    .metric = &(const Metric){copies_create, free, copies_bytes, measure},
};
