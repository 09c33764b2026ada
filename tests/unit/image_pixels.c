/* Resizing against plain C, the same bits on every instruction set, and blank frames. */
#include "pictures.h"
#include "unit.h"

#include "base/random.h"
#include "image/plane.h"

#include <math.h>
#include <stdio.h>

static uint8_t *random_bytes(Random *random, size_t count) {
    uint8_t *bytes = NEW(uint8_t, count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = random_next(random);
    return bytes;
}

static void plain_blend(const Plane *from, const Blend *blend, uint8_t *row) {
    for (int x = 0; x < from->width; x++) {
        double sum = 0;
        for (int i = 0; i < blend->count; i++)
            sum += blend->taps[i].weight * from->data[blend->taps[i].row * from->stride + x];
        row[x] = (uint8_t)lround(sum / BLEND_ONE);
    }
}

static void plain_transpose(const Plane *from, uint8_t *to) {
    for (int x = 0; x < from->width; x++)
        for (int y = 0; y < from->height; y++)
            *to++ = from->data[y * from->stride + x];
}

static void plain_halve(const Plane *from, uint8_t *to) {
    for (int y = 0; y < from->height; y += 2)
        for (int x = 0; x < from->width; x += 2) {
            const uint8_t *upper = from->data + y * from->stride + x, *lower = upper + from->stride;
            *to++ = ((upper[0] + lower[0] + 1) / 2 + (upper[1] + lower[1] + 1) / 2 + 1) / 2;
        }
}

static const ImageLoops plain_loops = {
    .blend = plain_blend, .transpose = plain_transpose, .halve = plain_halve};

static uint8_t *resize(const ImageLoops *loops, Plane from, Orientation turn, int width,
                       int height) {
    Error error;
    Resizer resizer = {.loops = loops};
    uint8_t *to = NEW(uint8_t, width * height);
    assert_ok(plane_resize(&resizer, from, turn, width, height, to, &error));
    scratch_trim(&resizer.scratch[0], 0);
    scratch_trim(&resizer.scratch[1], 0);
    return to;
}

static int random_side(Random *random) {
    return 1 + (int)random_below(random, random_below(random, 4) ? 150 : 20);
}

START_TEST(every_instruction_set_resizes_as_plain_c_does) {
    Random random = {1};
    for (int round = 0; round < 200; round++) {
        Plane from = {.width = random_side(&random)};
        from.height = random_side(&random);
        from.stride = from.width + round % 3;
        AUTO_FREE uint8_t *samples = random_bytes(&random, from.stride * from.height - round % 3);
        from.data = samples;
        int width = round % 5 ? random_side(&random) : from.width, height = random_side(&random);
        Orientation turn = {round & 1, round & 2, round & 4};
        AUTO_FREE uint8_t *expected = resize(&plain_loops, from, turn, width, height);
        for (CpuSet set = 0; set <= cpu_widest(); set++) {
            AUTO_FREE uint8_t *got = resize(SIMD_PICK(image_loops, set), from, turn, width, height);
            ck_assert_msg(!memcmp(got, expected, width * height), "%s", cpu_name(set));
        }
    }
}

START_TEST(halving_in_one_pass_gives_the_bits_of_two) {
    Random random = {5};
    AUTO_FREE uint8_t *samples = random_bytes(&random, 150 * 20);
    Plane from = {samples, 150, 20, 150}, upside_down = {samples + 150 * 19, 150, 20, -150};
    AUTO_FREE uint8_t *expected =
        resize(&plain_loops, upside_down, (Orientation){.flip_down = true}, 75, 10);
    for (CpuSet set = 0; set <= cpu_widest(); set++) {
        AUTO_FREE uint8_t *got =
            resize(SIMD_PICK(image_loops, set), from, (Orientation){0}, 75, 10);
        ck_assert_msg(!memcmp(got, expected, 75 * 10), "%s", cpu_name(set));
    }
}

/* The share of output sample `out` that comes from input sample `in`. */
static double true_weight(int in, int from, int out, int to) {
    double scale = (double)from / to;
    if (to <= from)
        return fmax(0, fmin(in + 1, (out + 1) * scale) - fmax(in, out * scale)) / scale;
    return fmax(0, 1 - fabs(in - fmin(fmax((out + 0.5) * scale - 0.5, 0), from - 1)));
}

START_TEST(shrinking_averages_areas_and_enlarging_interpolates) {
    static const int cases[][4] = {{48, 27, 32, 18}, {40, 30, 20, 15}, {47, 33, 10, 7},
                                   {8, 4, 40, 20},   {20, 9, 23, 10},  {30, 10, 20, 15}};
    Random random = {2};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int width = cases[i][2], height = cases[i][3];
        AUTO_FREE uint8_t *samples = random_bytes(&random, cases[i][0] * cases[i][1]);
        Plane from = {samples, cases[i][0], cases[i][1], cases[i][0]};
        AUTO_FREE uint8_t *got = resize(&plain_loops, from, (Orientation){0}, width, height);
        for (int out = 0; out < width * height; out++) {
            double expected = 0;
            for (int in = 0; in < from.width * from.height; in++)
                expected += samples[in] *
                            true_weight(in % from.width, from.width, out % width, width) *
                            true_weight(in / from.width, from.height, out / width, height);
            ck_assert_double_eq_tol(got[out], expected, 1.6);
        }
    }
}

enum {
    ROW = 102
};

/* Converting `step` pixels at a time takes the plain path, if that is few. */
static void convert(const ImageLoops *loops, const uint8_t *row, size_t step,
                    uint8_t out[12][ROW]) {
    for (size_t x = 0; x < ROW; x += step) {
        loops->split_rgb(row + 3 * x, step, out[0] + x, out[1] + x, out[2] + x);
        loops->split_bgr(row + 3 * x, step, out[3] + x, out[4] + x, out[5] + x);
        loops->split_yuyv(row + 2 * x, step, out[6] + x, out[7] + x / 2, out[8] + x / 2);
        loops->to_rgb((const uint8_t *[]){row + x, row + ROW + x, row + 2 * ROW + x}, step,
                      (uint8_t *[]){out[9] + x, out[10] + x, out[11] + x});
    }
}

START_TEST(every_instruction_set_converts_colour_as_plain_c_does) {
    Random random = {3};
    for (int round = 0; round < 50; round++) {
        AUTO_FREE uint8_t *row = random_bytes(&random, 3 * ROW);
        uint8_t expected[12][ROW] = {0}, got[12][ROW] = {0};
        convert(SIMD_PICK(image_loops, CPU_BASELINE), row, 2, expected);
        for (CpuSet set = 0; set <= cpu_widest(); set++) {
            convert(SIMD_PICK(image_loops, set), row, ROW, got);
            ck_assert_msg(!memcmp(got, expected, sizeof got), "%s", cpu_name(set));
        }
    }
}

/* The scene at some contrast, over a level, with sensor noise of deviation `noise`, as a JPEG. */
static bool is_blank(int width, double contrast, double level, double noise) {
    Random random = {4};
    Scene scene = scene_draw(width, width / 2, true);
    for (int i = 0; i < scene.width * scene.height * 3; i += 3) {
        double sample = level + contrast * scene.rgb[i];
        for (int k = 0; k < 3; k++)
            sample += random_between(&random, -noise, noise);
        memset(scene.rgb + i, (int)lround(fmin(fmax(sample, 0), 255)), 3);
    }
    Error error;
    Image image;
    AUTO_BUFFER file = {0};
    assert_ok(image_write_jpeg(scene.rgb, scene.width, scene.height, 85, &file, &error));
    free(scene.rgb);
    AUTO(Decoder) *decoder = decoder_create();
    assert_ok(decoder_read(decoder, &(Picture){.bytes = buffer_bytes(&file)},
                           (ImageRequest){320, false}, &image, &error));
    return image_is_blank(&image);
}

static const int WIDTHS[] = {64, 320, 640};

START_TEST(black_and_flat_frames_are_blank_even_with_sensor_noise) {
    for (int level = 0; level <= 255; level += 85)
        for (int noise = 0; noise <= 6; noise += 3)
            ck_assert_msg(is_blank(WIDTHS[_i], 0, level, noise), "%d, %d", level, noise);
}

START_TEST(dim_and_hazy_and_textured_frames_are_not_blank) {
    ck_assert(!is_blank(WIDTHS[_i], 0.05, 0, 0));
    ck_assert(!is_blank(WIDTHS[_i], 0.05, 2, 3));
    ck_assert(!is_blank(WIDTHS[_i], 0.05, 230, 1));
    ck_assert(!is_blank(WIDTHS[_i], 0, 128, 40));
}

START_TEST(real_night_frames_at_a_tenth_of_their_light_are_not_blank) {
    AUTO(Decoder) *decoder = decoder_create();
    for (int frame = 0; frame < 200; frame += 4) {
        char name[64];
        snprintf(name, sizeof name, "data/gardens/night_right/Image%03d.jpg", frame);
        AUTO_FREE char *path = unit_shared_path(name);
        if (!path)
            return;
        Error error;
        Image image;
        AUTO_BUFFER file = {0};
        assert_ok(buffer_append_file(&file, path, SIZE_MAX, &error));
        assert_ok(decoder_read(decoder, &(Picture){.bytes = buffer_bytes(&file)},
                               (ImageRequest){320, false}, &image, &error));
        AUTO_FREE uint8_t *dark = NEW(uint8_t, image.width * image.height);
        for (int i = 0; i < image.width * image.height; i++)
            dark[i] = image.luma[i] / 10;
        image.luma = dark;
        ck_assert_msg(!image_is_blank(&image), "%s", name);
    }
}

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, every_instruction_set_resizes_as_plain_c_does);
    tcase_add_test(tests, halving_in_one_pass_gives_the_bits_of_two);
    tcase_add_test(tests, shrinking_averages_areas_and_enlarging_interpolates);
    tcase_add_test(tests, every_instruction_set_converts_colour_as_plain_c_does);
    tcase_add_loop_test(tests, black_and_flat_frames_are_blank_even_with_sensor_noise, 0,
                        COUNT_OF(WIDTHS));
    tcase_add_loop_test(tests, dim_and_hazy_and_textured_frames_are_not_blank, 0, COUNT_OF(WIDTHS));
    tcase_add_test(tests, real_night_frames_at_a_tenth_of_their_light_are_not_blank);
}
