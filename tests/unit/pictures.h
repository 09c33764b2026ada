/* A drawn scene, and writers that save it in the forms that cameras and editors do. */
#pragma once

#include "image/image.h"

/* Packed RGB. */
typedef struct {
    int width, height;
    uint8_t *rgb;
} Scene;

/* The same shapes at any size, with no symmetry. The caller frees `rgb`. */
Scene scene_draw(int width, int height, bool grey);

/* The scene as a camera stores it when it sets this EXIF orientation. */
Scene scene_store_as(Scene upright, int orientation);

/* An EXIF block, from its TIFF header on. */
Buffer exif_write(int orientation, bool big_endian);

enum {
    JPEG_CMYK = -1 /* in place of one of TurboJPEG's samplings */
};

Buffer scene_to_jpeg(Scene scene, int sampling, int flags);

typedef enum {
    PNG_GREY = 0,
    PNG_RGB = 2,
    PNG_PALETTE = 3, /* for a grey scene */
    PNG_GREY_ALPHA = 4,
    PNG_RGB_ALPHA = 6,
} PngKind;

void png_append_chunk(Buffer *png, const char *type, Bytes data);
/* The signature and the header. */
Buffer png_begin(int width, int height, PngKind kind, int depth);
Buffer scene_to_png(Scene scene, PngKind kind, int depth);

Buffer scene_to_bmp(Scene scene, bool top_down);

/* `kind` is the digit after the P: 2, 3, 5 or 6. */
Buffer scene_to_pnm(Scene scene, int kind, int white, const char *line_end);

/* Replaces `removed` bytes at `offset`. */
void buffer_splice(Buffer *buffer, size_t offset, size_t removed, Bytes added);

#define LITERAL(text) ((Bytes){(const uint8_t *)(text), sizeof(text) - 1})
