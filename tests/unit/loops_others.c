/* The loops of the decoder and of the metrics. Their own tests hold them to references; here their
 * bits are only compared between widths and machines. */
#include "loops.h"

#include "base/memory.h"
#include "base/random.h"
#include "feature/metric_loops.h"
#include "image/loops.h"

extern const ImageLoops image_loops_wide;
extern const MetricLoops metric_loops_wide;

enum {
    WIDTH = 202,
    HEIGHT = 71,
    HITS = 11,
    WORDS = 5 * WORD_SLACK,
};

static uint8_t *random_bytes(Random *random, size_t count, uint32_t limit) {
    uint8_t *bytes = NEW(uint8_t, count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = random_below(random, limit);
    return bytes;
}

const char *check_image_loops(CpuSet set, uint64_t *digest) {
    const ImageLoops *loops = LOOPS_PICK(image_loops, set);
    Random random = {1};
    AUTO_FREE uint8_t *in = random_bytes(&random, WIDTH * HEIGHT, 256);
    AUTO_FREE uint8_t *out = NEW(uint8_t, WIDTH * HEIGHT);
    Plane plane = {in, WIDTH, HEIGHT, WIDTH};
    loops->transpose(&plane, out);
    digest_add(digest, out, WIDTH * HEIGHT);
    loops->blend(&plane, &(Blend){3, {{4, 100}, {5, 150}, {6, 6}}}, out);
    digest_add(digest, out, WIDTH);
    SplitRow *const splits[] = {loops->split_rgb, loops->split_bgr, loops->split_yuyv};
    for (size_t i = 0; i < COUNT_OF(splits); i++) {
        splits[i](in, WIDTH, out, out + WIDTH, out + 2 * WIDTH);
        digest_add(digest, out, 3 * WIDTH);
    }
    loops->to_rgb((const uint8_t *const[]){in, in + WIDTH, in + 2 * WIDTH}, WIDTH,
                  (uint8_t *const[]){out, out + WIDTH, out + 2 * WIDTH});
    digest_add(digest, out, 3 * WIDTH);
    return NULL;
}

static void digest_chi_square(const MetricLoops *loops, Random *random, uint64_t *digest) {
    uint32_t words[HITS][WORDS + WORD_SLACK], sums[3][WORDS] = {0};
    Hit hits[HITS];
    for (int i = 0; i < HITS; i++) {
        for (int w = 0; w < WORDS + WORD_SLACK; w++) {
            words[i][w] = random_below(random, 5000) << 16;
            words[i][w] |= random_below(random, WORDS);
        }
        hits[i] = (Hit){.words = words[i], .count = 1 + random_below(random, WORDS)};
        hits[i].mass = (float)(1 + random_below(random, 5000));
    }
    loops->add_rows(hits, HITS, 0, WORDS, sums[0], sums[1]);
    loops->add_lists(hits, HITS, sums[2]);
    digest_add(digest, sums, sizeof sums);
}

static void digest_match(const MetricLoops *loops, Random *random, uint64_t *digest) {
    AUTO_FREE uint8_t *rows = random_bytes(random, HITS * SIFT_LENGTH, 12);
    FeatureColumns columns = {.count = SIFT_MAX_FEATURES};
    for (int i = 0; i < SIFT_LENGTH; i++)
        for (int column = 0; column < columns.count; column++) {
            int16_t value = columns.values[i][column] = (int16_t)random_below(random, 12);
            columns.squares[column] += value * value;
        }
    uint16_t nearest[HITS + SIFT_MAX_FEATURES];
    loops->match(rows, HITS, &columns, nearest, nearest + HITS);
    digest_add(digest, nearest, sizeof nearest);
    int32_t product = loops->dot(columns.values[0], columns.values[1], SIFT_MAX_FEATURES);
    digest_add(digest, &product, sizeof product);
}

const char *check_metric_loops(CpuSet set, uint64_t *digest) {
    Random random = {2};
    digest_chi_square(LOOPS_PICK(metric_loops, set), &random, digest);
    digest_match(LOOPS_PICK(metric_loops, set), &random, digest);
    return NULL;
}
