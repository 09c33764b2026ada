/* Images as they really come give the clean form's pixels, or a refusal that names the cause. */
#include "pictures.h"
#include "unit.h"

#include "base/random.h"

#include <malloc.h>
#include <turbojpeg.h>

enum {
    WIDTH = 150,
    HEIGHT = 101,
};

static const ImageRequest REQUEST = {.long_side = 64, .colour = true};
/* Mean differences in grey levels. */
static const double EXACT = 0, LOSSY = 2.5;

static Decoder *decoder;
static Scene colourful, grey;

static void set_up(void) {
    decoder = decoder_create();
    colourful = scene_draw(WIDTH, HEIGHT, false);
    grey = scene_draw(WIDTH, HEIGHT, true);
}

static void tear_down(void) {
    decoder_free(decoder);
    free(colourful.rgb);
    free(grey.rgb);
}

/* The decoder gets a copy with no room to spare, where a sanitizer sees any read past the end. */
static Status read_picture(Picture picture, ImageRequest request, Image *image, Error *error) {
    AUTO_FREE uint8_t *exact = memory_copy(picture.bytes.data, picture.bytes.size, 1);
    picture.bytes.data = exact;
    return decoder_read(decoder, &picture, request, image, error);
}

static Status read_file(Bytes file, Error *error) {
    return read_picture((Picture){.bytes = file}, REQUEST, &(Image){0}, error);
}

static Picture raw_picture(Scene scene) {
    Bytes bytes = {scene.rgb, (size_t)scene.width * scene.height * 3};
    return (Picture){bytes, .encoding = ENCODING_RGB8, scene.width, scene.height, 0};
}

/* Luma, then the colour planes; luma is also checked to be the same without them. */
static Buffer pixels_of(Picture picture) {
    Error error;
    Image image;
    Buffer pixels = {0};
    assert_ok(read_picture(picture, (ImageRequest){REQUEST.long_side, false}, &image, &error));
    buffer_append(&pixels, image.luma, image.width * image.height);
    assert_ok(read_picture(picture, REQUEST, &image, &error));
    ck_assert(!memcmp(pixels.data, image.luma, pixels.size));
    for (int c = 0; c < 3; c++)
        buffer_append(&pixels, image.rgb[c], image.colour_width * image.colour_height);
    return pixels;
}

static double difference(Picture a, Picture b) {
    AUTO_BUFFER first = pixels_of(a), second = pixels_of(b);
    ck_assert_uint_eq(first.size, second.size);
    double sum = 0;
    for (size_t i = 0; i < first.size; i++)
        sum += abs(first.data[i] - second.data[i]);
    return sum / (double)first.size;
}

static Picture file_picture(const Buffer *file) {
    return (Picture){.bytes = buffer_bytes(file)};
}

/* Frees the file. */
#define assert_shows(file, scene, tolerance)                                 \
    do {                                                                     \
        AUTO_BUFFER shown = (file);                                          \
        double found = difference(file_picture(&shown), raw_picture(scene)); \
        ck_assert_double_le(found, tolerance);                               \
    } while (0)

static size_t offset_of(const Buffer *file, Bytes part) {
    const uint8_t *at = memmem(file->data, file->size, part.data, part.size);
    return at ? (size_t)(at - file->data) : 0;
}

START_TEST(colour_comes_back_as_it_was_sent) {
    static const uint8_t colours[][3] = {{255, 0, 0},     {0, 255, 0}, {0, 0, 255},
                                         {255, 255, 255}, {0, 0, 0},   {200, 120, 40}};
    for (size_t i = 0; i < COUNT_OF(colours); i++) {
        Error error;
        Image image;
        const uint8_t *rgb = colours[i];
        Picture pixel = {{rgb, 3}, .encoding = ENCODING_RGB8, 1, 1, 0};
        assert_ok(read_picture(pixel, REQUEST, &image, &error));
        ck_assert_double_eq_tol(image.luma[99], .299 * rgb[0] + .587 * rgb[1] + .114 * rgb[2], 1);
        for (int c = 0; c < 3; c++)
            ck_assert_int_le(abs(image.rgb[c][99] - rgb[c]), 2);
    }
}

START_TEST(every_lossless_form_gives_the_same_bits) {
    for (int depth = 8; depth <= 16; depth += 8) {
        assert_shows(scene_to_png(colourful, PNG_RGB, depth), colourful, EXACT);
        assert_shows(scene_to_png(colourful, PNG_RGB_ALPHA, depth), colourful, EXACT);
        assert_shows(scene_to_png(grey, PNG_GREY, depth), grey, EXACT);
        assert_shows(scene_to_png(grey, PNG_GREY_ALPHA, depth), grey, EXACT);
    }
    assert_shows(scene_to_png(grey, PNG_PALETTE, 8), grey, EXACT);
    assert_shows(scene_to_bmp(colourful, false), colourful, EXACT);
    assert_shows(scene_to_bmp(colourful, true), colourful, EXACT);
    static const int whites[] = {255, 1023, 65535};
    for (size_t i = 0; i < COUNT_OF(whites); i++) {
        assert_shows(scene_to_pnm(colourful, 6, whites[i], "\n"), colourful, EXACT);
        assert_shows(scene_to_pnm(colourful, 3, whites[i], "\n"), colourful, EXACT);
        assert_shows(scene_to_pnm(grey, 5, whites[i], "\r\n"), grey, EXACT);
        assert_shows(scene_to_pnm(grey, 2, whites[i], "\r\n"), grey, EXACT);
    }
}

START_TEST(a_bitmap_has_one_for_black) {
    Picture expected = {LITERAL("\0\xff\xff\xff\0\xff"), .encoding = ENCODING_MONO8, 3, 2, 0};
    ck_assert(difference((Picture){.bytes = LITERAL("P1 3 2\n100\n0 1 0")}, expected) == 0);
    ck_assert(difference((Picture){.bytes = LITERAL("P4 3 2\n\x80\x40")}, expected) == 0);
}

START_TEST(every_kind_of_bmp_header_gives_the_same_pixels) {
    /* Each holds a red pixel and then a blue one. */
    static const struct {
        uint32_t header[14], before_pixels[2], pixels[2];
    } forms[] = {
        {{12, 1 << 16 | 2, 1 << 16 | 1}, {0xffff0000, 0}, {0x40}}, /* OS/2's, with a palette */
        {{40, 2, 1, 24 << 16 | 1}, {1, 2}, {0xffff0000, 0}},       /* with a palette to spare */
        {{56, 2, 1, 16 << 16 | 1, 3, [10] = 0xf800, 0x7e0, 0x1f}, {0}, {0x1ff800}}, /* masks */
    };
    uint32_t header = forms[_i].header[0], gap = header == 12 ? 6 : header == 40 ? 8 : 0;
    AUTO_BUFFER bmp = {0};
    buffer_append(&bmp, "BM", 2);
    buffer_append(&bmp, (uint32_t[]){0, 0, 14 + header + gap}, 12);
    buffer_append(&bmp, forms[_i].header, header);
    buffer_append(&bmp, forms[_i].before_pixels, gap);
    buffer_append(&bmp, forms[_i].pixels, sizeof forms[_i].pixels);
    Picture expected = {LITERAL("\xff\0\0\0\0\xff"), .encoding = ENCODING_RGB8, 2, 1, 0};
    ck_assert(difference(file_picture(&bmp), expected) == 0);
}

START_TEST(every_kind_of_jpeg_shows_the_scene) {
    static const int sizes[][2] = {{64, 32}, {65, 47}, {101, 150}, {272, 200}, {640, 480}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Scene scene = scene_draw(sizes[i][0], sizes[i][1], false);
        for (int sampling = JPEG_CMYK; sampling < TJ_NUMSAMP; sampling++)
            if (sampling != TJSAMP_GRAY)
                assert_shows(scene_to_jpeg(scene, sampling, 0), scene, LOSSY);
        assert_shows(scene_to_jpeg(scene, TJSAMP_420, TJFLAG_PROGRESSIVE), scene, LOSSY);
        free(scene.rgb);
    }
    assert_shows(scene_to_jpeg(grey, TJSAMP_GRAY, 0), grey, LOSSY);
}

START_TEST(a_webcam_frame_without_huffman_tables_does_not_get_the_last_pictures) {
    AUTO_BUFFER clean = scene_to_jpeg(colourful, TJSAMP_422, 0);
    AUTO_BUFFER webcam = scene_to_jpeg(colourful, TJSAMP_422, 0);
    size_t tables = offset_of(&webcam, LITERAL("\xff\xc4"));
    buffer_splice(&webcam, tables, offset_of(&webcam, LITERAL("\xff\xda")) - tables, (Bytes){0});
    /* A progressive file has tables of its own. */
    assert_shows(scene_to_jpeg(grey, TJSAMP_422, TJFLAG_PROGRESSIVE), grey, LOSSY);
    ck_assert(difference(file_picture(&webcam), file_picture(&clean)) == 0);
}

static void add_junk(Buffer *jpeg) {
    buffer_splice(jpeg, offset_of(jpeg, LITERAL("\xff\xda")), 0, LITERAL("\0junk\xff\0\xff\xff"));
    buffer_splice(jpeg, offset_of(jpeg, LITERAL("\xff\xdb")), 0, LITERAL("\0\0"));
}

START_TEST(junk_and_padding_change_nothing) {
    AUTO_BUFFER clean = scene_to_jpeg(colourful, TJSAMP_420, 0);
    AUTO_BUFFER file = scene_to_jpeg(colourful, TJSAMP_420, 0);
    add_junk(&file);
    ck_assert(difference(file_picture(&file), file_picture(&clean)) == 0);
    buffer_splice(&file, file.size - 2, 0, LITERAL("a webcam's unused buffer, before the end"));
    ck_assert(difference(file_picture(&file), file_picture(&clean)) == 0);
    memset(buffer_extend(&file, 5000), 0, 5000);
    buffer_append(&file, "\xff\xd8trailer\xd9", 10);
    ck_assert(difference(file_picture(&file), file_picture(&clean)) == 0);
}

START_TEST(junk_does_not_hide_lost_data) {
    Error error;
    AUTO_BUFFER file = scene_to_jpeg(colourful, TJSAMP_420, 0);
    add_junk(&file);
    buffer_splice(&file, file.size - 1002, 1000, (Bytes){0});
    assert_fails(read_file(buffer_bytes(&file), &error), STATUS_INVALID, "damaged or cut short");
}

START_TEST(a_harmless_oddity_does_not_hide_lost_data) {
    Error error;
    AUTO_BUFFER clean = scene_to_jpeg(colourful, TJSAMP_420, 0);
    AUTO_BUFFER file = scene_to_jpeg(colourful, TJSAMP_420, 0);
    if (_i)
        file.data[offset_of(&file, LITERAL("JFIF")) + 5] = 2; /* the major version */
    else
        file.data[offset_of(&file, LITERAL("\xff\xda")) + 12] = 0; /* the last coefficient */
    ck_assert(difference(file_picture(&file), file_picture(&clean)) == 0);
    buffer_splice(&file, file.size - 1002, 1000, (Bytes){0});
    assert_fails(read_file(buffer_bytes(&file), &error), STATUS_INVALID, "damaged or cut short");
}

START_TEST(all_eight_orientations_come_upright) {
    for (int orientation = 1; orientation <= 8; orientation++) {
        Scene stored = scene_store_as(colourful, orientation);
        AUTO_BUFFER exif = exif_write(orientation, orientation % 2), chunk = {0};
        Buffer png = scene_to_png(stored, PNG_RGB, 8), jpeg = scene_to_jpeg(stored, TJSAMP_422, 0);
        png_append_chunk(&chunk, "eXIf", buffer_bytes(&exif));
        buffer_splice(&png, offset_of(&png, LITERAL("IDAT")) - 4, 0, buffer_bytes(&chunk));
        assert_shows(png, colourful, EXACT);

        buffer_splice(&exif, 0, 0, LITERAL("\xff\xe1\0?Exif\0\0"));
        exif.data[3] = exif.size - 2;
        buffer_splice(&jpeg, 2, 0, buffer_bytes(&exif));
        assert_shows(jpeg, colourful, LOSSY);
        free(stored.rgb);
    }
}

START_TEST(raw_encodings_agree_whatever_their_stride) {
    enum {
        STRIDE = 3 * WIDTH + 7
    };
    AUTO_FREE uint8_t *bgr = NEW(uint8_t, STRIDE * HEIGHT), *mono = NEW(uint8_t, STRIDE * HEIGHT);
    AUTO_FREE uint8_t *yuyv = NEW(uint8_t, STRIDE * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int row = i / WIDTH * STRIDE, x = i % WIDTH;
        const uint8_t *rgb = colourful.rgb + 3 * i;
        memcpy(bgr + row + 3 * x, (uint8_t[]){rgb[2], rgb[1], rgb[0]}, 3);
        mono[row + x] = grey.rgb[3 * i];
        double luma = .299 * rgb[0] + .587 * rgb[1] + .114 * rgb[2];
        double chroma = x % 2 ? (rgb[0] - luma) / 1.402 : (rgb[2] - luma) / 1.772;
        yuyv[row + 2 * x] = (uint8_t)(16.5 + luma * 219 / 255);
        yuyv[row + 2 * x + 1] = (uint8_t)(128.5 + chroma * 224 / 255);
    }
    Picture picture = {
        {bgr, STRIDE * HEIGHT - 7}, .encoding = ENCODING_BGR8, WIDTH, HEIGHT, STRIDE};
    ck_assert(difference(picture, raw_picture(colourful)) == 0);
    picture = (Picture){{mono, STRIDE * HEIGHT}, .encoding = ENCODING_MONO8, WIDTH, HEIGHT, STRIDE};
    ck_assert(difference(picture, raw_picture(grey)) == 0);
    picture = (Picture){{yuyv, STRIDE * HEIGHT}, .encoding = ENCODING_YUYV, WIDTH, HEIGHT, STRIDE};
    ck_assert(difference(picture, raw_picture(colourful)) < 0.6);
}

START_TEST(a_raw_frame_must_match_its_stated_size) {
    Bytes bytes = LITERAL("twelve bytes");
    const struct {
        Picture picture;
        const char *words;
    } cases[] = {
        {{bytes, .encoding = ENCODING_RGB8, 3, 2, 0}, "has 12 bytes"},
        {{bytes, .encoding = ENCODING_MONO8, 2, 2, 0}, "has 12 bytes"},
        {{bytes, .encoding = ENCODING_RGB8, 2, 2, 2}, "stride"},
        {{bytes, .encoding = ENCODING_RGB8, 2, 2, INT64_MAX}, "stride"},
        {{bytes, .encoding = ENCODING_YUYV, 3, 2, 0}, "even"},
        {{bytes, .encoding = ENCODING_MONO8, -3, -4, 0}, "at least 1"},
    };
    Error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(read_picture(cases[i].picture, REQUEST, &(Image){0}, &error), STATUS_INVALID,
                     cases[i].words);
}

enum {
    FORMS = 7
};

static Buffer small_file(int form) {
    Scene scene = scene_draw(21, 13, false);
    Buffer file = form == 0   ? scene_to_jpeg(scene, TJSAMP_420, 0)
                  : form == 1 ? scene_to_jpeg(scene, TJSAMP_420, TJFLAG_PROGRESSIVE)
                  : form == 2 ? scene_to_png(scene, PNG_RGB, 8)
                  : form == 3 ? scene_to_bmp(scene, false)
                  : form == 4 ? scene_to_pnm(scene, 5, 255, "\n")
                  : form == 5 ? scene_to_pnm(scene, 6, 65535, "\n")
                              : scene_to_jpeg(scene, JPEG_CMYK, 0);
    free(scene.rgb);
    return file;
}

START_TEST(a_file_cut_anywhere_is_refused_as_cut) {
    AUTO_BUFFER file = small_file(_i);
    Error error;
    for (size_t size = 4; size < file.size; size++)
        assert_fails(read_file((Bytes){file.data, size}, &error), STATUS_INVALID, "cut short");
}

START_TEST(a_damaged_file_leaves_the_decoder_sound) {
    AUTO_BUFFER file = small_file(_i), before = pixels_of(file_picture(&file));
    Random random = {_i};
    for (int round = 0; round < 300; round++) {
        uint8_t *byte = &file.data[random_below(&random, file.size)], was = *byte;
        *byte ^= 1 << random_below(&random, 8);
        read_file(buffer_bytes(&file), &(Error){0});
        *byte = was;
    }
    AUTO_BUFFER after = pixels_of(file_picture(&file));
    ck_assert(!memcmp(before.data, after.data, before.size));
}

START_TEST(what_curl_d_leaves_is_explained) {
    AUTO_BUFFER file = small_file(_i), left = {0};
    for (size_t i = 0; i < file.size; i++)
        if (!strchr("\r\n", file.data[i]))
            buffer_append(&left, &file.data[i], 1);
    Error error;
    assert_fails(read_file(buffer_bytes(&left), &error), STATUS_INVALID, "--data-binary");
}

START_TEST(other_things_are_named) {
    const struct {
        Bytes bytes;
        Status status;
        const char *words;
    } cases[] = {
        {LITERAL("RIFF\x20\0\0\0WEBPVP8 "), STATUS_UNSUPPORTED, "WebP"},
        {LITERAL("\0\0\0\30ftypheic\0\0\0\0mif1heic"), STATUS_UNSUPPORTED, "HEIC"},
        {LITERAL("\0\0\0\30ftypavif\0\0\0\0avifmif1"), STATUS_UNSUPPORTED, "AVIF"},
        {LITERAL("\0\0\0\30ftypmif1\0\0\0\0mif1avif"), STATUS_UNSUPPORTED, "AVIF"},
        {LITERAL("GIF89a\1\0"), STATUS_UNSUPPORTED, "GIF"},
        {LITERAL("\1\2\3\4"), STATUS_UNSUPPORTED, "not a JPEG"},
        {LITERAL(""), STATUS_INVALID, "empty"},
        {LITERAL("frames/k1.jpg"), STATUS_INVALID, "put @ before"},
        {LITERAL("BMW.png"), STATUS_INVALID, "\"BMW.png\""},
        {LITERAL("/9j/4AAQSkZJRg"), STATUS_INVALID, "base64"},
    };
    Error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(read_file(cases[i].bytes, &error), cases[i].status, cases[i].words);
}

START_TEST(too_many_pixels_are_refused_from_the_header) {
    Error error;
    AUTO_BUFFER jpeg = small_file(0), bmp = small_file(3), png = png_begin(9000, 9000, PNG_RGB, 8);
    buffer_splice(&jpeg, offset_of(&jpeg, LITERAL("\xff\xc0")) + 5, 4, LITERAL("\x23\x28\x23\x28"));
    buffer_splice(&bmp, 18, 8, LITERAL("\x28\x23\0\0\x28\x23\0\0"));
    Bytes files[] = {buffer_bytes(&jpeg), buffer_bytes(&bmp), buffer_bytes(&png),
                     LITERAL("P5\n9000 9000\n255\n")};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_fails(read_file(files[i], &error), STATUS_TOO_LARGE, "9000x9000");
}

START_TEST(a_png_with_any_byte_changed_is_refused) {
    AUTO_BUFFER png = small_file(2);
    for (size_t at = 0; at < png.size; at++) {
        png.data[at] ^= 1;
        ck_assert(read_file(buffer_bytes(&png), &(Error){0}));
        png.data[at] ^= 1;
    }
}

START_TEST(a_png_cannot_inflate_past_its_size) {
    /* A block in fixed codes: one zero, then eight copies of 258 bytes for each 13 bytes. */
    AUTO_BUFFER data = {0}, png = png_begin(8, 8, PNG_GREY, 8);
    buffer_append(&data, "\x78\x01\x63\x18", 4);
    for (int i = 0; i < 1000; i++)
        buffer_append(&data, "\x05\xa3\x60\x14\x8c\x82\x51\x30\x0a\x46\xc1\x28\x18", 13);
    buffer_append(&data, "\x05\0\0\0\0\0\0", 7);
    png_append_chunk(&png, "IDAT", buffer_bytes(&data));
    png_append_chunk(&png, "IEND", (Bytes){0});
    Error error;
    assert_fails(read_file(buffer_bytes(&png), &error), STATUS_INVALID, "more data than pixels");
}

#ifndef __clang__ /* which cannot clear one file's stack variables */
START_TEST(a_short_palette_does_not_show_the_last_pictures) {
    AUTO_BUFFER png = scene_to_png(grey, PNG_PALETTE, 8), full = scene_to_png(grey, PNG_PALETTE, 8);
    AUTO_BUFFER black = {0};
    png_append_chunk(&black, "PLTE", LITERAL("\0\0\0"));
    buffer_splice(&png, offset_of(&png, LITERAL("PLTE")) - 4, 12 + 256 * 3, buffer_bytes(&black));
    Error error;
    Image image;
    assert_ok(read_picture(file_picture(&full), REQUEST, &image, &error));
    assert_ok(read_picture(file_picture(&png), REQUEST, &image, &error));
    for (int i = 0; i < image.width * image.height; i++)
        ck_assert_int_eq(image.luma[i], 0);
}
#endif

static size_t heap_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

START_TEST(forty_eight_megapixels_are_read_and_the_memory_is_given_back) {
    Error error;
    Image image;
    AUTO_FREE uint8_t *yuyv = NEW(uint8_t, 8000 * 6000 * 2);
    memset(yuyv, 235, 8000 * 3000 * 2);
    Picture picture = {{yuyv, 8000 * 6000 * 2}, ENCODING_YUYV, 8000, 6000, .stride = 0};
    size_t before = heap_in_use();
    assert_ok(decoder_read(decoder, &picture, (ImageRequest){320, false}, &image, &error));
    ck_assert(image.width == 320 && image.height == 240);
    ck_assert(image.luma[320 * 120 - 1] == 255 && image.luma[320 * 120] == 0);
    ck_assert_uint_lt(heap_in_use(), before + (8 << 20));
}

START_TEST(a_thumbnail_shows_the_picture) {
    Error error;
    Image image;
    for (int colour = 0; colour < 2; colour++) {
        Scene scene = scene_draw(256, 320, !colour);
        AUTO_BUFFER file = {0};
        assert_ok(read_picture(raw_picture(scene), (ImageRequest){320, colour}, &image, &error));
        assert_ok(decoder_write_thumbnail(decoder, &image, &file, &error));
        assert_ok(read_picture(file_picture(&file), (ImageRequest){0}, &image, &error));
        ck_assert(image.width == 128 && image.height == THUMBNAIL_LONG_SIDE);
        ck_assert(difference(file_picture(&file), raw_picture(scene)) < LOSSY);
        free(scene.rgb);
    }
}

void unit_add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, colour_comes_back_as_it_was_sent);
    tcase_add_test(tests, every_lossless_form_gives_the_same_bits);
    tcase_add_test(tests, a_bitmap_has_one_for_black);
    tcase_add_loop_test(tests, every_kind_of_bmp_header_gives_the_same_pixels, 0, 3);
    tcase_add_test(tests, every_kind_of_jpeg_shows_the_scene);
    tcase_add_test(tests, a_webcam_frame_without_huffman_tables_does_not_get_the_last_pictures);
    tcase_add_test(tests, junk_and_padding_change_nothing);
    tcase_add_test(tests, junk_does_not_hide_lost_data);
    tcase_add_loop_test(tests, a_harmless_oddity_does_not_hide_lost_data, 0, 2);
    tcase_add_test(tests, all_eight_orientations_come_upright);
    tcase_add_test(tests, raw_encodings_agree_whatever_their_stride);
    tcase_add_test(tests, a_raw_frame_must_match_its_stated_size);
    tcase_add_loop_test(tests, a_file_cut_anywhere_is_refused_as_cut, 0, FORMS);
    tcase_add_loop_test(tests, a_damaged_file_leaves_the_decoder_sound, 0, FORMS);
    tcase_add_loop_test(tests, what_curl_d_leaves_is_explained, 0, FORMS);
    tcase_add_test(tests, other_things_are_named);
    tcase_add_test(tests, too_many_pixels_are_refused_from_the_header);
    tcase_add_test(tests, a_png_with_any_byte_changed_is_refused);
    tcase_add_test(tests, a_png_cannot_inflate_past_its_size);
#ifndef __clang__
    tcase_add_test(tests, a_short_palette_does_not_show_the_last_pictures);
#endif
    tcase_add_test(tests, forty_eight_megapixels_are_read_and_the_memory_is_given_back);
    tcase_add_test(tests, a_thumbnail_shows_the_picture);
}
