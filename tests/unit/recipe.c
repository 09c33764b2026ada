#include "loops.h"
#include "scene.h"
#include "unit.h"

#include "base/text.h"
#include "feature/bank.h"
#include "feature/histogram.h"

#include <math.h>

enum {
    WIDTH = 320,
    HEIGHT = 180,
    SAMPLES = 3 * WIDTH * HEIGHT,
};

static Recipe *parse(const char *text) {
    Error error;
    Recipe *recipe = NULL;
    assert_ok(recipe_parse(text, &recipe, &error));
    return recipe;
}

static Frame frame_of(const uint8_t *rgb, int width, int height) {
    return (Frame){.picture = {{rgb, (size_t)3 * width * height}, ENCODING_RGB8, width, height}};
}

/* The caller clears the descriptor. */
static Buffer describe_with(const Recipe *recipe, Describer *describer, Frame frame,
                            bool thumbnail) {
    Error error;
    Description description = {0};
    assert_ok(recipe_describe(recipe, describer, &frame, thumbnail, &description, NULL, &error));
    ck_assert(!description.blank);
    ck_assert_int_eq(description.thumbnail.size > 0, thumbnail);
    assert_ok(recipe_check_descriptor(recipe, buffer_bytes(&description.descriptor), &error));
    buffer_clear(&description.thumbnail);
    return description.descriptor;
}

static Buffer describe(const Recipe *recipe, Frame frame) {
    AUTO(Describer) *describer = describer_create(NULL);
    return describe_with(recipe, describer, frame, false);
}

/* Under a recipe of one cue. */
static float distance(const char *text, const uint8_t *first, const uint8_t *second) {
    AUTO(Recipe) *recipe = parse(text);
    AUTO_BUFFER kept = describe(recipe, frame_of(first, WIDTH, HEIGHT));
    AUTO_BUFFER query = describe(recipe, frame_of(second, WIDTH, HEIGHT));
    Error error;
    AUTO(Bank) *bank = NULL;
    float result;
    assert_ok(bank_create(recipe, (Bytes[]){buffer_bytes(&kept)}, 1, NULL, &bank, &error));
    assert_ok(bank_measure(bank, buffer_bytes(&query), NULL, &result, &error));
    return result;
}

START_TEST(every_spelling_of_a_recipe_has_one_text) {
    static const char *const pairs[][2] = {
        {" Paper\r\n", "Lx(2,28)+Ly(2,28)+Lx(8,28)+Ly(8,28)@320"},
        {"lxx (8.0, 28) +\tLY(.5,4.0) @ 640 ", "Lxx(8,28)+Ly(0.5,4)@640"},
        {"ROBUST", "contrast( );Symmetry();\n colour(BINS = 21) ; gradients ()"},
    };
    AUTO(Recipe) *first = parse(pairs[_i][0]), *second = parse(pairs[_i][1]);
    AUTO(Recipe) *again = parse(recipe_text(first));
    ck_assert_str_eq(recipe_text(first), recipe_text(second));
    ck_assert_str_eq(recipe_text(first), recipe_text(again));
}

START_TEST(a_bad_recipe_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {"", "must be robust, paper"},
        {"robsut", "not \"robsut\""},
        {"Lz(2,28)", "\"Lz\" is not a term"},
        {"color()", "colour"},
        {"Lx(2)", "a variance and a number of bins"},
        {"Lx(1,5,28)", "a variance and a number of bins"},
        {"Lx(2,28", "joined by +"},
        {"Lx(2,28)+", "joined by +"},
        {"Lx(2,28) Ly(2,28)", "joined by +"},
        {"Lx(2,28);", "empty"},
        {"Lx(0,28)", "variance must be a number from 0.1 to 256"},
        {"Lx(nan,28)", "variance must be"},
        {"Lx(2,2.5)", "bins must be a whole number from 2 to 256"},
        {"L(1,256)+L(2,256)+L(3,256)+L(4,256)", "fewer terms or bins"},
        {"L(1,2)+L(1,2)+L(1,2)+L(1,2)+L(1,2)+L(1,2)+L(1,2)+L(1,2)+L(1,2)+L(1,2)+L(1,2)+L(1,2)+L(1,"
         "2)",
         "at most 12 terms"},
        {"L(1,2);L(1,2);L(1,2);L(1,2);L(1,2);L(1,2);L(1,2);L(1,2);L(1,2)", "at most 8 cues"},
        {"Lx(2,28)@4000", "from 32 to 1024"},
        {"colour();colour()", "one cue of colour"},
        {"colour()+gradients()", "; before another cue"},
        {"Lx(2,28)+colour()", "; before"},
        {"colour(hue=3)", "\"hue\" is not"},
        {"colour(bins=3,bins=4)", "given twice"},
        {"gradients(across=0)", "gradients: across must be"},
    };
    Error error;
    Recipe *recipe = NULL;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(recipe_parse(cases[i][0], &recipe, &error), STATUS_INVALID, cases[i][1]);
    AUTO_FREE char *padded = text_format("%2000s", "paper");
    assert_fails(recipe_parse(padded, &recipe, &error), STATUS_INVALID, "longer than");
    ck_assert_ptr_null(recipe);
}

START_TEST(cues_have_distinct_names_and_the_colour_one_is_marked) {
    AUTO(Recipe) *mixed = parse("L(1,8); colour(); Lx(2,8)"), *paper = parse("paper");
    ck_assert_int_eq(recipe_cues(mixed).count, 3);
    ck_assert_int_eq(recipe_cues(mixed).colour, 1);
    ck_assert_int_eq(recipe_cues(paper).colour, -1);
    ck_assert_str_eq(recipe_cue_name(mixed, 0), "crfh");
    ck_assert_str_eq(recipe_cue_name(mixed, 2), "crfh2");
}

/* Environments hold these texts. If a digest changes, their vectors no longer match new frames:
 * give the new behaviour a parameter or a name of its own. */
START_TEST(a_stored_recipe_keeps_its_meaning) {
    static const struct {
        const char *text;
        uint64_t digest;
    } stored[] = {
        {"Lx(2,28)+Ly(2,28)+Lx(8,28)+Ly(8,28)@320", 0x6acf338dc60cae38U},
        {"contrast(halvings=1,fine=0.5,coarse=4,surround=16,noise=1.5,range=1.1,bins=5,across=1,"
         "down=6,blend=1,rare=1,bend=4); "
         "symmetry(halvings=1,fine=0.5,coarse=3,flat=0.05,dark=10,across=1,down=6,blend=1,rare=1,"
         "bend=4); "
         "colour(knee=0.2,dark=10,bins=21,levels=4,across=1,down=3,blend=1,rare=1,bend=4); "
         "gradients(halvings=1,fine=0.25,coarse=2,flat=0.05,dark=10,across=4,down=6,blend=1)@320",
         0xfc758f4d228ac8beU},
    };
    AUTO(Recipe) *recipe = parse(stored[_i].text);
    ck_assert_str_eq(recipe_text(recipe), stored[_i].text);
    AUTO_FREE uint8_t *rgb = scene_paint(7, WIDTH, HEIGHT);
    AUTO_BUFFER descriptor = describe(recipe, frame_of(rgb, WIDTH, HEIGHT));
    uint64_t digest = 0;
    digest_add(&digest, descriptor.data, descriptor.size);
    ck_assert_uint_eq(digest, stored[_i].digest);
}

static void assert_whole(const Recipe *recipe, const Buffer *descriptor) {
    for (int cue = 0; cue < recipe_cues(recipe).count; cue++) {
        Histogram histogram = histogram_of(buffer_bytes(descriptor), cue);
        double total = 0;
        for (size_t i = 0; i < histogram.count; i++)
            total += histogram_mass(&histogram, i);
        ck_assert_double_eq_tol(total, HISTOGRAM_TOTAL, 0.1 * HISTOGRAM_TOTAL);
    }
}

START_TEST(a_descriptor_is_whole_and_depends_only_on_its_picture_at_any_shape) {
    static const char *const texts[] = {
        "paper",
        "robust",
        "L(1,200)+Lxy(4,200)+Lyy(9,200)@48",
        "Lyy(3,9)@32",
        ("contrast(halvings=3,surround=256,rare=100); "
         "gradients(halvings=3,across=16,down=8,blend=0);"
         "colour(bins=64,levels=32,across=16,down=8,blend=2); symmetry(halvings=0,fine=0.1)@33"),
    };
    static const int sizes[][2] = {{640, 480}, {64, 32}, {180, 320},
                                   {2000, 9},  {3, 900}, {333, 41}};
    AUTO(Recipe) *recipe = parse(texts[_i]);
    AUTO(Partner) *partner = partner_create();
    AUTO(Describer) *used = describer_create(partner);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        AUTO_FREE uint8_t *rgb = scene_paint(i, sizes[i][0], sizes[i][1]);
        Frame frame = frame_of(rgb, sizes[i][0], sizes[i][1]);
        AUTO_BUFFER fresh = describe(recipe, frame);
        AUTO_BUFFER again = describe_with(recipe, used, frame, true);
        ck_assert_uint_eq(fresh.size, again.size);
        ck_assert_mem_eq(fresh.data, again.data, fresh.size);
        assert_whole(recipe, &fresh);
    }
}

START_TEST(each_robust_cue_finds_a_dimmed_scene_far_nearer_than_another) {
    static const char *const cues[] = {"contrast()", "symmetry()", "colour()", "gradients()"};
    AUTO_FREE uint8_t *scene = scene_paint(1, WIDTH, HEIGHT),
                      *other = scene_paint(2, WIDTH, HEIGHT);
    AUTO_FREE uint8_t *dim = NEW(uint8_t, SAMPLES);
    for (int i = 0; i < SAMPLES; i++)
        dim[i] = scene[i] / 2;
    ck_assert_float_lt(distance(cues[_i], scene, dim), distance(cues[_i], scene, other) / 3);
    ck_assert_float_gt(distance("paper", scene, dim), distance("paper", scene, other));
}

START_TEST(blended_cells_forgive_a_sideways_step) {
    AUTO_FREE uint8_t *scene = scene_paint(1, WIDTH, HEIGHT + 1);
    const uint8_t *moved = scene + 3 * 8;
    ck_assert_float_lt(distance("gradients(across=8,blend=1)", scene, moved),
                       0.8 * distance("gradients(across=8,blend=0)", scene, moved));
}

START_TEST(blended_cells_share_the_codes_of_their_neighbours) {
    static const struct {
        const char *text;
        uint32_t bins;
    } cases[] = {
        {"colour(across=2,down=2,blend=0)", 4},
        {"colour(across=2,down=2,blend=1)", 4 + 4},
    };
    AUTO_FREE uint8_t *chequer = NEW(uint8_t, SAMPLES);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memset(chequer + 3 * (y * WIDTH + x), (x < WIDTH / 2) == (y < HEIGHT / 2) ? 40 : 200,
                   3);
    AUTO(Recipe) *recipe = parse(cases[_i].text);
    AUTO_BUFFER descriptor = describe(recipe, frame_of(chequer, WIDTH, HEIGHT));
    ck_assert_uint_eq(histogram_of(buffer_bytes(&descriptor), 0).count, cases[_i].bins);
}

START_TEST(an_edge_votes_for_its_own_orientation) {
    double angle = _i * M_PI / 8;
    AUTO_FREE uint8_t *rgb = NEW(uint8_t, SAMPLES);
    for (int y = 0; y < HEIGHT; y++)
        for (int i = 0; i < 3 * WIDTH; i++)
            rgb[y * 3 * WIDTH + i] =
                (uint8_t)(128 + 100 * sin((floor(i / 3.0) * cos(angle) + y * sin(angle)) / 8));
    AUTO(Recipe) *recipe = parse("gradients(across=1,down=1)");
    AUTO_BUFFER descriptor = describe(recipe, frame_of(rgb, WIDTH, HEIGHT));
    Histogram histogram = histogram_of(buffer_bytes(&descriptor), 0);
    double own = 0;
    for (size_t i = 0; i < histogram.count; i++)
        if (histogram_bin(&histogram, i) % 8 == (_i + 4U) % 8)
            own += histogram_mass(&histogram, i);
    ck_assert_double_gt(own, 0.85 * HISTOGRAM_TOTAL);
}

START_TEST(a_flat_picture_is_blank_and_leaves_nothing_of_the_one_before) {
    AUTO(Recipe) *recipe = parse("robust");
    AUTO(Describer) *describer = describer_create(NULL);
    AUTO_FREE uint8_t *rgb = scene_paint(1, WIDTH, HEIGHT);
    Frame frame = frame_of(rgb, WIDTH, HEIGHT);
    Description description = {0};
    Error error;
    assert_ok(recipe_describe(recipe, describer, &frame, true, &description, NULL, &error));
    memset(rgb, 90, SAMPLES);
    assert_ok(recipe_describe(recipe, describer, &frame, true, &description, NULL, &error));
    ck_assert(description.blank && !description.descriptor.size && !description.thumbnail.size);
    description_clear(&description);
}

START_TEST(a_frame_of_the_wrong_kind_is_refused) {
    AUTO(Recipe) *pictures = parse("robust"), *vectors = parse("vector");
    AUTO(Describer) *describer = describer_create(NULL);
    Frame picture = frame_of((const uint8_t *)"rgb", 1, 1);
    Frame vector = {.vector = (const float[]){1, 2}, .vector_length = 2};
    Description description = {0};
    Error error;
    assert_fails(recipe_describe(pictures, describer, &vector, false, &description, NULL, &error),
                 STATUS_UNPROCESSABLE, "takes images");
    assert_fails(recipe_describe(vectors, describer, &picture, false, &description, NULL, &error),
                 STATUS_UNPROCESSABLE, "send a vector");
}

START_TEST(a_descriptor_of_another_recipe_fails_the_check) {
    AUTO(Recipe) *paper = parse("paper"), *robust = parse("robust"), *small = parse("Lx(2,28)");
    AUTO_FREE uint8_t *rgb = scene_paint(1, WIDTH, HEIGHT);
    AUTO_BUFFER descriptor = describe(paper, frame_of(rgb, WIDTH, HEIGHT));
    Error error;
    assert_fails(recipe_check_descriptor(robust, buffer_bytes(&descriptor), &error), STATUS_INVALID,
                 "damaged");
    assert_fails(recipe_check_descriptor(small, buffer_bytes(&descriptor), &error), STATUS_INVALID,
                 "damaged");
}

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_spelling_of_a_recipe_has_one_text, 0, 3);
    tcase_add_test(tests, a_bad_recipe_is_refused_with_its_cause);
    tcase_add_test(tests, cues_have_distinct_names_and_the_colour_one_is_marked);
    tcase_add_loop_test(tests, a_stored_recipe_keeps_its_meaning, 0, 2);
    tcase_add_loop_test(tests, a_descriptor_is_whole_and_depends_only_on_its_picture_at_any_shape,
                        0, 5);
    tcase_add_loop_test(tests, each_robust_cue_finds_a_dimmed_scene_far_nearer_than_another, 0, 4);
    tcase_add_test(tests, blended_cells_forgive_a_sideways_step);
    tcase_add_loop_test(tests, blended_cells_share_the_codes_of_their_neighbours, 0, 2);
    tcase_add_loop_test(tests, an_edge_votes_for_its_own_orientation, 0, 8);
    tcase_add_test(tests, a_flat_picture_is_blank_and_leaves_nothing_of_the_one_before);
    tcase_add_test(tests, a_frame_of_the_wrong_kind_is_refused);
    tcase_add_test(tests, a_descriptor_of_another_recipe_fails_the_check);
}
