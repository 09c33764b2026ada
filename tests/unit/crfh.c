#include "scene.h"
#include "unit.h"

#include "base/text.h"
#include "feature/cue.h"

#include <math.h>
#include <stdio.h>

/* One bin's share of the pixels: positive from the code under test, negative from the truth. */
typedef struct {
    uint32_t bin;
    double mass;
} Share;

typedef struct {
    Share *shares;
    size_t count;
} Balance;

static void weigh(Balance *balance, uint32_t bin, double mass) {
    *APPEND(balance->shares, balance->count) = (Share){bin, mass};
}

static void weigh_expression(Balance *balance, const Cue *cue, const Image *image) {
    const Filters *filters = SIMD_PICK(filters, cpu_chosen());
    AUTO(Planes) *planes = planes_create(filters);
    AUTO(Tally) *tally = tally_create();
    planes_begin(planes, image);
    Counts counts = crfh_cue.count(cue, &(Workspace){filters, planes, tally, {0}});
    double total = 0;
    for (size_t i = 0; i < counts.size; i++)
        total += counts.counts[i];
    for (size_t i = 0; i < counts.size; i++)
        weigh(balance, counts.bins[i], counts.counts[i] / total);
}

static int by_bin(const void *a, const void *b) {
    uint32_t first = ((const Share *)a)->bin, second = ((const Share *)b)->bin;
    return (first > second) - (first < second);
}

/* The L1 distance between the two sides. Frees the balance. */
static double settle(Balance *balance) {
    AUTO_FREE Share *shares = balance->shares;
    ck_assert_ptr_nonnull(shares);
    qsort(shares, balance->count, sizeof *shares, by_bin);
    double distance = 0, excess = 0;
    for (size_t i = 0; i < balance->count; i++) {
        excess += shares[i].mass;
        if (i + 1 == balance->count || shares[i + 1].bin != shares[i].bin) {
            distance += fabs(excess);
            excess = 0;
        }
    }
    return distance;
}

static bool read_golden(const char *name, const char *suffix, Buffer *out) {
    AUTO_FREE char *file = text_format("data/crfh-golden/%s%s", name, suffix);
    AUTO_FREE char *path = unit_shared_path(file);
    Error error;
    if (path)
        assert_ok(buffer_append_file(out, path, 1 << 20, &error));
    return path;
}

START_TEST(a_histogram_equals_the_one_from_its_authors_program) {
    const char *name = _i ? "box" : "Coffee_nb";
    AUTO_BUFFER file = {0}, golden = {0};
    if (!read_golden(name, ".ppm", &file) || !read_golden(name, "_Lxx(8,28).crfh", &golden))
        return;
    Error error;
    Image image;
    Cue cue;
    AUTO(Decoder) *decoder = decoder_create();
    assert_ok(decoder_read(decoder, &(Picture){.bytes = buffer_bytes(&file)}, (ImageRequest){0},
                           &image, &error));
    assert_ok(cue_parse("Lxx(8,28)", &cue, &error));
    Balance balance = {0};
    weigh_expression(&balance, &cue, &image);
    BUFFER_PUT(&golden, char, '\0');
    for (char *at = (char *)golden.data; strchr(at, ':');) {
        uint32_t bin = strtoul(at, &at, 10);
        weigh(&balance, bin, -strtod(at + 1, &at));
    }
    double distance = settle(&balance);
    printf("%s: L1 distance %.2g\n", name, distance);
    ck_assert_double_lt(distance, 1e-4);
}

static int reflect(int index, int size) {
    int period = size > 1 ? 2 * size - 2 : 1;
    index = abs(index) % period;
    return index < size ? index : period - index;
}

static double smoothed_at(const Image *image, double variance, int x, int y) {
    int radius = (int)ceil(3 * sqrt(variance));
    double sum = 0, total = 0;
    for (int v = -radius; v <= radius; v++)
        for (int u = -radius; u <= radius; u++) {
            double weight = exp(-(u * u + v * v) / (2 * variance));
            int row = reflect(y + v, image->height), column = reflect(x + u, image->width);
            sum += weight * image->luma[row * image->width + column];
            total += weight;
        }
    return sum / total;
}

static int bin_at(const Image *image, const Term *term, int x, int y) {
    static const double stencils[DERIVATIVE_COUNT][9] = {
        {[4] = 1},
        {[3] = -0.5, [5] = 0.5},
        {[1] = -0.5, [7] = 0.5},
        {[3] = 1, [4] = -2, [5] = 1},
        {[0] = 0.25, [2] = -0.25, [6] = -0.25, [8] = 0.25},
        {[1] = 1, [4] = -2, [7] = 1},
    };
    static const int orders[DERIVATIVE_COUNT] = {0, 1, 1, 2, 2, 2};
    const double *stencil = stencils[term->derivative];
    double value = 0;
    for (int i = 0; i < 9; i++)
        if (stencil[i] != 0)
            value += stencil[i] * smoothed_at(image, term->variance, x + i % 3 - 1, y + i / 3 - 1);
    value *= pow(term->variance, orders[term->derivative] / 2.0);
    double position = term->derivative == DERIVATIVE_NONE ? value / 255 : (value + 128) / 256;
    return (int)fmin(fmax(position * (double)term->bins, 0), (double)term->bins - 1);
}

static void weigh_definition(Balance *balance, const Cue *cue, const Image *image) {
    int left = image->width > 30 ? 15 : image->width / 4;
    int top = image->height > 30 ? 15 : image->height / 4;
    double mass = 1.0 / ((image->width - 2 * left) * (image->height - 2 * top));
    for (int y = top; y < image->height - top; y++)
        for (int x = left; x < image->width - left; x++) {
            uint32_t bin = 0;
            for (int i = cue->term_count - 1; i >= 0; i--)
                bin = bin * cue->terms[i].bins + bin_at(image, &cue->terms[i], x, y);
            weigh(balance, bin, -mass);
        }
}

START_TEST(any_expression_follows_the_definition_at_any_size) {
    /* The last two have more bins than can have a counter each. Odd numbers of bins keep a
     * derivative of exactly 0 off the edge of one. */
    static const char *const expressions[] = {
        "Lx(2,27)+Ly(2,27)+Lx(8,27)+Ly(8,27)",
        "L(0.1,16)+Lxy(36,41)",
        "Lxx(1,27)+Lxy(1,27)+Lyy(1,27)+Lxx(4,27)+Lxy(4,27)+Lyy(4,27)",
        "L(1,256)+Ly(3,255)+Lx(0.5,255)+Lyy(2,255)",
    };
    static const int sizes[][2] = {{66, 47}, {31, 129}, {70, 5}, {2, 64}, {40, 1}};
    Error error;
    Cue cue;
    assert_ok(cue_parse(expressions[_i], &cue, &error));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        AUTO_FREE uint8_t *memory = NULL;
        Image image = scene_image(i, sizes[i][0], sizes[i][1], &memory);
        Balance balance = {0};
        weigh_expression(&balance, &cue, &image);
        weigh_definition(&balance, &cue, &image);
        ck_assert_double_lt(settle(&balance), 0.005);
    }
}

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_histogram_equals_the_one_from_its_authors_program, 0, 2);
    tcase_add_loop_test(tests, any_expression_follows_the_definition_at_any_size, 0, 4);
}
