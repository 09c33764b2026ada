/* Stored histograms, and the three metrics against plain C. */
#include "pictures.h"
#include "unit.h"

#include "base/random.h"
#include "feature/bank.h"
#include "feature/family.h"
#include "feature/histogram.h"
#include "feature/sift.h"

#include <math.h>
#include <sys/param.h>

typedef struct {
    Recipe *recipe;
    size_t count;
    Bytes *all;
} Set;

static void set_clear(Set *set) {
    for (size_t i = 0; i < set->count; i++)
        free((void *)set->all[i].data);
    free(set->all);
    recipe_free(set->recipe);
}

#define AUTO_SET __attribute__((cleanup(set_clear))) Set

static Set set_create(const char *recipe) {
    Error error;
    Set set = {0};
    assert_ok(recipe_parse(recipe, &set.recipe, &error));
    return set;
}

static void set_add(Set *set, const Buffer *descriptor) {
    *APPEND(set->all, set->count) =
        (Bytes){memory_copy(descriptor->data, descriptor->size, 1), descriptor->size};
}

/* Low ranks are common and heavy, and high ones are rare. `spread` parts their bin numbers. */
static void append_histogram(Buffer *descriptor, Random *random, uint32_t ranks, uint32_t spread) {
    AUTO_FREE uint32_t *bins = NEW(uint32_t, ranks), *masses = NEW(uint32_t, ranks);
    size_t count = 0;
    for (uint32_t rank = ranks; rank--;)
        if (random_below(random, ranks) >= rank) {
            bins[count] = rank * spread;
            masses[count++] = 1 + random_below(random, 1 + 100000 / (1 + rank * rank));
        }
    histogram_append(descriptor, bins, masses, count);
}

/* Every cue has another kind of bin table. */
static Set histograms(size_t count, uint32_t ranks) {
    static const uint32_t spreads[] = {1, 37, 3000017};
    Set set = set_create("paper");
    set.recipe->cues.count = COUNT_OF(spreads);
    Random random = {count};
    while (set.count < count) {
        AUTO_BUFFER descriptor = {0};
        for (size_t cue = 0; cue < COUNT_OF(spreads); cue++)
            append_histogram(&descriptor, &random, ranks, spreads[cue]);
        set_add(&set, &descriptor);
    }
    return set;
}

static Status add_frame(Set *set, Frame frame, Error *error) {
    AUTO(Describer) *describer = describer_create(NULL);
    __attribute__((cleanup(description_clear))) Description description = {0};
    TRY(recipe_describe(set->recipe, describer, &frame, false, &description, NULL, error));
    if (description.blank)
        return STATUS_OK;
    set_add(set, &description.descriptor);
    return recipe_check_descriptor(set->recipe, set->all[set->count - 1], error);
}

static Status add_vector(Set *set, const float *vector, size_t length, Error *error) {
    return add_frame(set, (Frame){.vector = vector, .vector_length = length}, error);
}

static Set vectors(size_t count) {
    Error error;
    Set set = set_create("vector");
    Random random = {5};
    while (set.count < count) {
        float vector[77];
        for (size_t i = 0; i < COUNT_OF(vector); i++)
            vector[i] = (float)random_between(&random, -1, (double)set.count);
        assert_ok(add_vector(&set, vector, COUNT_OF(vector), &error));
    }
    return set;
}

static Set local_features(size_t count) {
    Set set = set_create("sift(128,0.5)");
    Random random = {6};
    while (set.count < count) {
        AUTO_BUFFER descriptor = {0};
        size_t features = set.count ? 1 + random_below(&random, 128) : 128;
        for (size_t i = 0; i < features * SIFT_LENGTH; i++)
            BUFFER_PUT(&descriptor, uint8_t, random_below(&random, 13));
        set_add(&set, &descriptor);
    }
    return set;
}

/* From descriptor `query` to each of the `count` from `first` on. */
static float *measure(const Set *set, size_t query, size_t first, size_t count) {
    Error error;
    AUTO(Bank) *bank = NULL;
    assert_ok(bank_create(set->recipe, set->all + first, count, NULL, &bank, &error));
    float *out = NEW(float, count *recipe_cues(set->recipe).count);
    AUTO(Partner) *partner = partner_create();
    assert_ok(bank_measure(bank, set->all[query], partner, out, &error));
    return out;
}

static float distance(const Set *set, size_t a, size_t b) {
    AUTO_FREE float *out = measure(set, a, b, 1);
    return *out;
}

static double plain_chi_square(Histogram a, Histogram b) {
    double sum = 0, total = 0;
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        uint64_t left = i < a.count ? histogram_bin(&a, i) : UINT64_MAX;
        uint64_t right = j < b.count ? histogram_bin(&b, j) : UINT64_MAX;
        double x = left <= right ? histogram_mass(&a, i++) : 0;
        double y = right <= left ? histogram_mass(&b, j++) : 0;
        sum += (x - y) * (x - y) / (x + y);
        total += x + y;
    }
    return 2 * sum / total;
}

START_TEST(a_histogram_is_stored_in_order_and_scaled) {
    AUTO_BUFFER stored = {0};
    histogram_append(&stored, (uint32_t[]){0, 1, 2, 3}, (uint32_t[]){0, 1, 0, 2}, 4);
    histogram_append(&stored, (uint32_t[]){UINT32_MAX, 7, 70000, 300},
                     (uint32_t[]){UINT32_MAX / 4, 1, UINT32_MAX, 0}, 4);
    Histogram dense = histogram_of(buffer_bytes(&stored), 0);
    Histogram sparse = histogram_of(buffer_bytes(&stored), 1);
    ck_assert(dense.count == 2 && histogram_bin(&dense, 1) == 3);
    ck_assert_int_eq(histogram_mass(&dense, 0), HISTOGRAM_TOTAL / 3);
    ck_assert(sparse.count == 2 && histogram_bin(&sparse, 1) == UINT32_MAX);
    ck_assert_int_eq(histogram_mass(&sparse, 1), HISTOGRAM_TOTAL / 5);
}

START_TEST(a_damaged_histogram_is_refused) {
    Error error;
    const uint64_t bins[] = {10};
    Bytes sound = LITERAL("\2\0\0\0\2\0\0\0\1\0\2\0\0\x80\0\x80");
    assert_ok(histogram_check(sound, bins, 1, &error));
    for (size_t size = 0; size <= sound.size + 1; size += 1 + (size + 1 == sound.size))
        ck_assert(histogram_check((Bytes){sound.data, size}, bins, 1, &error));
    const Bytes damaged[] = {
        LITERAL("\2\0\0\0\2\0\0\0\2\0\2\0\0\x80\0\x80"),   /* a bin twice */
        LITERAL("\2\0\0\0\2\0\0\0\1\0\x0a\0\0\x80\0\x80"), /* a bin past the last */
        LITERAL("\2\0\0\0\2\0\0\0\1\0\2\0\0\0\0\x80"),     /* no mass */
        LITERAL("\2\0\0\0\2\0\0\0\1\0\2\0\0\x90\0\x80"),   /* too much */
        LITERAL("\2\0\0\0\1\0\0\0\1\2\0\x80\0\x80"),       /* no such width */
    };
    for (size_t i = 0; i < COUNT_OF(damaged); i++)
        assert_fails(histogram_check(damaged[i], bins, 1, &error), STATUS_INVALID, "damaged");
}

START_TEST(the_bank_gives_chi_square) {
    AUTO_SET set = histograms(71, 1400);
    AUTO_FREE float *out = measure(&set, 70, 0, 70);
    for (int i = 0; i < 3 * 70; i++) {
        double expected = plain_chi_square(histogram_of(set.all[70], i / 70),
                                           histogram_of(set.all[i % 70], i / 70));
        ck_assert_double_eq_tol(out[i], expected, 2e-4);
    }
}

START_TEST(every_mass_is_at_no_distance_from_itself_and_two_from_another_bin) {
    AUTO_SET set = set_create("paper");
    for (uint32_t mass = 0; mass <= HISTOGRAM_TOTAL; mass += 13) {
        AUTO_BUFFER descriptor = {0};
        histogram_append(&descriptor, (uint32_t[]){2 * mass, 2 * mass + 1},
                         (uint32_t[]){mass, HISTOGRAM_TOTAL - mass}, 2);
        set_add(&set, &descriptor);
        ck_assert(distance(&set, set.count - 1, set.count - 1) == 0);
        ck_assert(!mass || distance(&set, set.count - 1, 0) == 2);
    }
}

/* The triangle makes the later descriptor the bank, in bands; here it is the query. */
START_TEST(a_distance_depends_on_its_two_descriptors_alone) {
    AUTO_SET set = _i == 0 ? histograms(1100, 60) : _i == 1 ? vectors(70) : local_features(12);
    size_t cues = recipe_cues(set.recipe).count, count = set.count, first = 5;
    AUTO_FREE float *triangle = NEW(float, cues *count *count);
    AUTO_FREE float **rows = NEW(float *, count);
    for (size_t i = first; i < count; i++)
        rows[i] = triangle + cues * count * i;
    Error error;
    AUTO(Pool) *pool = pool_create(3);
    assert_ok(bank_measure_triangle(set.recipe, set.all, count, first, rows, pool, &error));
    for (size_t i = first; i < count; i += 1 + i / 16) {
        AUTO_FREE float *out = measure(&set, i, 0, i);
        ck_assert(!memcmp(out, rows[i], cues * i * sizeof *out));
        ck_assert(rows[i][cues * i] == 0 && out[i / 2] > 0);
        ck_assert(distance(&set, i / 2, i) == out[i / 2] && distance(&set, i, i) == 0);
    }
}

START_TEST(a_bank_may_be_empty_or_larger_than_one_index) {
    AUTO_SET set = histograms(INDEX_MAX + 9, 12);
    free(measure(&set, 0, 0, 0));
    AUTO_FREE float *all = measure(&set, 0, 0, set.count);
    AUTO_FREE float *last = measure(&set, 0, set.count - 20, 20);
    for (size_t i = 0; i < 3 * 20; i++)
        ck_assert(last[i] == all[(i / 20 + 1) * set.count - 20 + i % 20]);
}

static uint32_t plain_term(float x, uint32_t y) {
    return (uint32_t)lrintf(x * (float)y / (x + (float)y) * TERM_ONE);
}

START_TEST(every_instruction_set_sums_terms_as_plain_c_does) {
    enum {
        HITS = 203,
        WORDS = 48
    };
    Random random = {7};
    uint32_t words[HITS + 1][WORDS] = {0}, rows[2 * WORDS] = {0}, lists[WORDS] = {0};
    Hit hits[HITS];
    for (size_t i = 0; i < HITS; i++) {
        uint32_t limit = 2 << i % 16;
        hits[i] = (Hit){words[i], 1 + i % WORDS, (float)(1 + random_below(&random, limit - 1))};
        for (size_t w = 0; w < WORDS; w++) {
            uint32_t high = random_below(&random, limit), low = random_below(&random, WORDS);
            words[i][w] = high << 16 | low;
            rows[w] += plain_term(hits[i].mass, low);
            rows[WORDS + w] += plain_term(hits[i].mass, high);
            lists[low] += w < hits[i].count ? plain_term(hits[i].mass, high) : 0;
        }
    }
    for (CpuSet set = 0; set <= cpu_widest(); set++) {
        uint32_t got_rows[2 * WORDS] = {0}, got_lists[WORDS] = {0};
        SIMD_PICK(metric_loops, set)->add_rows(hits, HITS, 0, WORDS, got_rows, got_rows + WORDS);
        SIMD_PICK(metric_loops, set)->add_lists(hits, HITS, got_lists);
        ck_assert_msg(!memcmp(got_rows, rows, sizeof rows), "%s", cpu_name(set));
        ck_assert_msg(!memcmp(got_lists, lists, sizeof lists), "%s", cpu_name(set));
    }
}

START_TEST(every_instruction_set_multiplies_as_plain_c_does) {
    Random random = {8};
    int16_t a[3 * DOT_RUN], b[3 * DOT_RUN];
    int32_t dot = 0;
    for (size_t i = 0; i < COUNT_OF(a); i++) {
        a[i] = (int16_t)random_between(&random, -3000, 3000);
        b[i] = (int16_t)random_between(&random, -3000, 3000);
        dot += a[i] * b[i];
    }
    for (CpuSet set = 0; set <= cpu_widest(); set++)
        ck_assert_int_eq(SIMD_PICK(metric_loops, set)->dot(a, b, COUNT_OF(a)), dot);
}

/* From one feature of `a` to the nearest of `b`. */
static int plain_nearest(Bytes a, size_t feature, Bytes b) {
    int least = INT32_MAX;
    for (size_t start = 0; start < b.size; start += SIFT_LENGTH) {
        int sum = 0;
        for (size_t k = 0; k < SIFT_LENGTH; k++) {
            int apart = a.data[feature * SIFT_LENGTH + k] - b.data[start + k];
            sum += apart * apart;
        }
        least = MIN(least, sum);
    }
    return least;
}

static double plain_match(Bytes a, Bytes b) {
    size_t count = a.size / SIFT_LENGTH;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += exp(-plain_nearest(a, i, b) / (0.5 * SIFT_NORM * SIFT_NORM));
    return sum / (double)count;
}

START_TEST(every_instruction_set_gives_the_match_kernel) {
    AUTO_SET set = local_features(6);
    for (size_t i = 1; i < set.count; i++) {
        Bytes a = set.all[i], b = set.all[i - 1];
        double kernel = (plain_match(a, b) + plain_match(b, a)) / 2;
        ck_assert_double_eq_tol(distance(&set, i, i - 1), 1 - kernel, 1e-3);

        FeatureColumns columns;
        sift_make_columns(b, &columns);
        for (CpuSet cpu = 0; cpu <= cpu_widest(); cpu++) {
            uint16_t of_a[SIFT_MAX_FEATURES], of_b[SIFT_MAX_FEATURES];
            int count = (int)(a.size / SIFT_LENGTH);
            SIMD_PICK(metric_loops, cpu)->match(a.data, count, &columns, of_a, of_b);
            for (int k = 0; k < count; k++)
                ck_assert_int_eq(of_a[k], plain_nearest(a, k, b));
            for (int k = 0; k < columns.count; k++)
                ck_assert_int_eq(of_b[k], plain_nearest(b, k, a));
        }
    }
}

/* Random blocks of grey, seen from `shift` pixels to the right. */
static void add_blocks(Set *set, uint64_t seed, int shift, int height) {
    AUTO_FREE uint8_t *pixels = NEW(uint8_t, 320 * height);
    for (int i = 0; i < 320 * height; i++)
        pixels[i] = random_next(&(Random){seed + (i % 320 + shift) / 9 * 100 + i / 320 / 7});
    Picture picture = {{pixels, 320 * height}, .encoding = ENCODING_MONO8, 320, height, 0};
    Error error;
    assert_ok(add_frame(set, (Frame){.picture = picture}, &error));
}

START_TEST(sift_knows_a_scene_that_has_moved) {
    AUTO_SET set = set_create("sift(40,0.5)");
    add_blocks(&set, 0, 0, 120);
    add_blocks(&set, 0, 13, 120);
    add_blocks(&set, 99999, 0, 120);
    ck_assert_uint_eq(set.all[0].size, 40 * SIFT_LENGTH);
    ck_assert(distance(&set, 0, 1) < distance(&set, 0, 2) / 3);
    add_blocks(&set, 0, 0, 1);
    ck_assert_msg(set.count == 3, "a picture with no features is blank");
}

START_TEST(a_sift_recipe_is_spelled_out_and_checked) {
    AUTO_SET usual = set_create("SIFT"), own = set_create("sift( 64 , 0.250 )");
    ck_assert_str_eq(recipe_text(usual.recipe), "sift(128,0.5)");
    ck_assert_str_eq(recipe_text(own.recipe), "sift(64,0.25)");
    const char *wrong[] = {"sifted",      "sift(64)",  "sift(129,1)",
                           "sift(1.5,1)", "sift(9,0)", "sift(9,1)+"};
    Error error;
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_fails(recipe_parse(wrong[i], &(Recipe *){0}, &error), STATUS_INVALID, "WIDTH");
    uint8_t feature[SIFT_LENGTH] = {128};
    assert_fails(recipe_check_descriptor(own.recipe, (Bytes){feature, sizeof feature}, &error),
                 STATUS_INVALID, "damaged");
}

START_TEST(vectors_are_compared_by_direction_and_size_in_any_unit) {
    static const float units[] = {1, 1e-38F, 1e37F};
    static const float points[][2] = {{3, 4}, {-4, 3}, {-3, -4}, {4, 3}, {9, 12}};
    static const double expected[] = {0, 1, 2, 0.04, 0.4};
    Error error;
    AUTO_SET set = set_create("vector");
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        float vector[] = {points[i][0] * units[_i], points[i][1] * units[_i]};
        assert_ok(add_vector(&set, vector, 2, &error));
        ck_assert_double_eq_tol(distance(&set, 0, i), expected[i], 1e-4);
    }
}

START_TEST(bad_vectors_are_refused_and_zeros_are_blank) {
    Error error;
    AUTO_SET set = vectors(2);
    AUTO_FREE float *zeros = NEW(float, 65537);
    assert_fails(add_vector(&set, zeros, 65537, &error), STATUS_TOO_LARGE, "65536");
    assert_fails(add_vector(&set, zeros, 0, &error), STATUS_INVALID, "empty");
    assert_fails(add_vector(&set, (float[]){1, NAN}, 2, &error), STATUS_INVALID, "not finite");
    assert_ok(add_vector(&set, zeros, 65536, &error));
    ck_assert_uint_eq(set.count, 2);

    assert_ok(add_vector(&set, (float[]){1, 2}, 2, &error));
    AUTO(Bank) *bank = NULL;
    assert_fails(bank_create(set.recipe, set.all, 3, NULL, &bank, &error), STATUS_UNPROCESSABLE,
                 "77");
    assert_ok(bank_create(set.recipe, set.all, 2, NULL, &bank, &error));
    assert_fails(bank_measure(bank, set.all[2], NULL, zeros, &error), STATUS_UNPROCESSABLE,
                 "has 2");
    ((uint8_t *)set.all[0].data)[20] ^= 1;
    assert_fails(recipe_check_descriptor(set.recipe, set.all[0], &error), STATUS_INVALID,
                 "damaged");
}

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, a_histogram_is_stored_in_order_and_scaled);
    tcase_add_test(tests, a_damaged_histogram_is_refused);
    tcase_add_test(tests, the_bank_gives_chi_square);
    tcase_add_test(tests, every_mass_is_at_no_distance_from_itself_and_two_from_another_bin);
    tcase_add_loop_test(tests, a_distance_depends_on_its_two_descriptors_alone, 0, 3);
    tcase_add_test(tests, a_bank_may_be_empty_or_larger_than_one_index);
    tcase_add_test(tests, every_instruction_set_sums_terms_as_plain_c_does);
    tcase_add_test(tests, every_instruction_set_multiplies_as_plain_c_does);
    tcase_add_test(tests, every_instruction_set_gives_the_match_kernel);
    tcase_add_test(tests, sift_knows_a_scene_that_has_moved);
    tcase_add_test(tests, a_sift_recipe_is_spelled_out_and_checked);
    tcase_add_loop_test(tests, vectors_are_compared_by_direction_and_size_in_any_unit, 0, 3);
    tcase_add_test(tests, bad_vectors_are_refused_and_zeros_are_blank);
}
