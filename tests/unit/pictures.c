#include "pictures.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <check.h>
#include <libdeflate.h>
#include <math.h>
#include <sys/param.h>
#include <turbojpeg.h>

static const uint8_t *pixel_at(Scene scene, int x, int y) {
    return scene.rgb + 3 * ((size_t)y * scene.width + x);
}

Scene scene_draw(int width, int height, bool grey) {
    Scene scene = {width, height, NEW(uint8_t, (size_t)width * height * 3)};
    uint8_t *next = scene.rgb;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            double u = (x + 0.5) / width, v = (y + 0.5) / height;
            double light = 70 + 50 * sin(9 * u * u + 4 * v) + (u < 0.25 && v < 0.5 ? 60 : 0);
            for (int c = 0; c < 3; c++)
                *next++ = (uint8_t)(light + (grey || c == 1 ? 0 : 70 * (c ? v : u)));
        }
    return scene;
}

Scene scene_store_as(Scene upright, int orientation) {
    /* The sides of the upright picture that the first stored row and column lie along. */
    static const char *const sides[] = {"", "TL", "TR", "BR", "BL", "LT", "RT", "RB", "LB"};
    bool turned = orientation > 4;
    Scene stored = {turned ? upright.height : upright.width,
                    turned ? upright.width : upright.height,
                    NEW(uint8_t, (size_t)upright.width * upright.height * 3)};
    for (int row = 0; row < stored.height; row++)
        for (int column = 0; column < stored.width; column++) {
            int x = turned ? row : column, y = turned ? column : row;
            x = strchr(sides[orientation], 'R') ? upright.width - 1 - x : x;
            y = strchr(sides[orientation], 'B') ? upright.height - 1 - y : y;
            memcpy(stored.rgb + 3 * (row * stored.width + column), pixel_at(upright, x, y), 3);
        }
    return stored;
}

Buffer exif_write(int orientation, bool big_endian) {
    char big[] = "MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0?\0\0\0\0\0\0";
    char little[] = "II*\0\x08\0\0\0\1\0\x12\x01\3\0\1\0\0\0?\0\0\0\0\0\0\0";
    big[19] = little[18] = (char)orientation;
    Buffer exif = {0};
    buffer_append(&exif, big_endian ? big : little, sizeof big - 1);
    return exif;
}

static uint8_t *to_inverted_inks(Scene scene) {
    size_t count = (size_t)scene.width * scene.height;
    uint8_t *inks = NEW(uint8_t, 4 * count);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *rgb = scene.rgb + 3 * i;
        int brightest = inks[4 * i + 3] = MAX(MAX(rgb[0], 1), MAX(rgb[1], rgb[2]));
        for (int c = 0; c < 3; c++)
            inks[4 * i + c] = rgb[c] * 255 / brightest;
    }
    return inks;
}

Buffer scene_to_jpeg(Scene scene, int sampling, int flags) {
    AUTO_FREE uint8_t *inks = sampling == JPEG_CMYK ? to_inverted_inks(scene) : NULL;
    tjhandle turbo = tjInitCompress();
    uint8_t *jpeg = NULL;
    unsigned long size = 0;
    ck_assert(!tjCompress2(turbo, inks ? inks : scene.rgb, scene.width, 0, scene.height,
                           inks ? TJPF_CMYK : TJPF_RGB, &jpeg, &size, inks ? TJSAMP_444 : sampling,
                           96, flags));
    Buffer file = {0};
    buffer_append(&file, jpeg, size);
    tjFree(jpeg);
    tjDestroy(turbo);
    return file;
}

/* Checksums are left at zero, since the reader ignores them. */
void png_append_chunk(Buffer *png, const char *type, Bytes data) {
    BUFFER_PUT(png, uint32_t, htonl(data.size));
    buffer_append(png, type, 4);
    buffer_append(png, data.data, data.size);
    uint32_t sum = libdeflate_crc32(0, png->data + png->size - data.size - 4, data.size + 4);
    BUFFER_PUT(png, uint32_t, htonl(sum));
}

Buffer png_begin(int width, int height, PngKind kind, int depth) {
    AUTO_BUFFER header = {0};
    BUFFER_PUT(&header, uint32_t, htonl(width));
    BUFFER_PUT(&header, uint32_t, htonl(height));
    buffer_append(&header, (uint8_t[5]){depth, kind}, 5);
    Buffer png = {0};
    buffer_append(&png, "\x89PNG\r\n\x1a\n", 8);
    png_append_chunk(&png, "IHDR", buffer_bytes(&header));
    return png;
}

/* Each row is one block that is not compressed. */
static void append_png_row(Buffer *data, Scene scene, int y, PngKind kind, int depth) {
    int colours = kind == PNG_RGB || kind == PNG_RGB_ALPHA ? 3 : 1;
    int channels = colours + (kind >= PNG_GREY_ALPHA);
    uint16_t size = 1 + scene.width * channels * depth / 8;
    BUFFER_PUT(data, uint8_t, y == scene.height - 1);
    buffer_append(data, (uint16_t[]){size, ~size}, 4);
    BUFFER_PUT(data, uint8_t, 0);
    for (int x = 0; x < scene.width; x++)
        for (int c = 0; c < channels; c++) {
            uint8_t sample = c < colours ? pixel_at(scene, x, y)[c] : 200;
            buffer_append(data, (uint8_t[]){kind == PNG_PALETTE ? ~sample : sample, 99}, depth / 8);
        }
}

Buffer scene_to_png(Scene scene, PngKind kind, int depth) {
    Buffer png = png_begin(scene.width, scene.height, kind, depth);
    uint8_t palette[256 * 3];
    for (size_t i = 0; i < sizeof palette; i++)
        palette[i] = 255 - i / 3;
    if (kind == PNG_PALETTE)
        png_append_chunk(&png, "PLTE", (Bytes){palette, sizeof palette});
    AUTO_BUFFER data = {0};
    buffer_append(&data, "\x78\x01", 2);
    for (int y = 0; y < scene.height; y++)
        append_png_row(&data, scene, y, kind, depth);
    BUFFER_PUT(&data, uint32_t, 0);
    png_append_chunk(&png, "IDAT", buffer_bytes(&data));
    png_append_chunk(&png, "IEND", (Bytes){0});
    return png;
}

Buffer scene_to_bmp(Scene scene, bool top_down) {
    int32_t header[13] = {
        0, 0, 54, 40, scene.width, top_down ? -scene.height : scene.height, 24 << 16 | 1};
    Buffer bmp = {0};
    buffer_append(&bmp, "BM", 2);
    buffer_append(&bmp, header, sizeof header);
    for (int y = 0; y < scene.height; y++) {
        for (int x = 0; x < scene.width; x++) {
            const uint8_t *rgb = pixel_at(scene, x, top_down ? y : scene.height - 1 - y);
            buffer_append(&bmp, (uint8_t[]){rgb[2], rgb[1], rgb[0]}, 3);
        }
        buffer_append(&bmp, "\0\0", scene.width % 4);
    }
    return bmp;
}

static void append_and_free(Buffer *buffer, char *text) {
    buffer_append(buffer, text, strlen(text));
    free(text);
}

Buffer scene_to_pnm(Scene scene, int kind, int white, const char *line_end) {
    Buffer pnm = {0};
    append_and_free(&pnm, text_format("P%d%s# 3 remarks%s%d %d%s%d%s", kind, line_end, line_end,
                                      scene.width, scene.height, line_end, white, line_end));
    for (int i = 0; i < scene.width * scene.height * 3; i += kind % 3 ? 3 : 1) {
        int sample = (scene.rgb[i] * white + 127) / 255;
        if (kind < 4)
            append_and_free(&pnm, text_format("%d ", sample));
        else if (white > 255)
            BUFFER_PUT(&pnm, uint16_t, htons(sample));
        else
            BUFFER_PUT(&pnm, uint8_t, sample);
    }
    return pnm;
}

void buffer_splice(Buffer *buffer, size_t offset, size_t removed, Bytes added) {
    Buffer spliced = {0};
    buffer_append(&spliced, buffer->data, offset);
    buffer_append(&spliced, added.data, added.size);
    buffer_append(&spliced, buffer->data + offset + removed, buffer->size - offset - removed);
    buffer_clear(buffer);
    *buffer = spliced;
}
