/* Bytes to pixels: upright, 8 bits a sample, at the size that the caller works at. */
#pragma once

#include "base/budget.h"
#include "base/bytes.h"
#include "base/memory.h"

typedef enum {
    ENCODING_FILE, /* JPEG, PNG, BMP or PNM, told apart by their bytes */
    ENCODING_MONO8,
    ENCODING_RGB8,
    ENCODING_BGR8,
    ENCODING_YUYV, /* BT.601 with luma from 16 to 235, as webcams send it */
} Encoding;

/* A picture as it arrives. Only raw encodings have a size; a stride of 0 means packed rows. */
typedef struct {
    Bytes bytes;
    Encoding encoding;
    int64_t width, height, stride;
    Claim *claim; /* optional; a large picture takes the memory for its decoding on this */
} Picture;

typedef struct {
    int long_side; /* scale up or down to this; 0 keeps the picture's own size */
    bool colour;
} ImageRequest;

/* Planes in packed rows, each followed by IMAGE_SLACK readable bytes. */
typedef struct {
    int width, height;
    const uint8_t *luma; /* the same bits whether or not colour was asked for */
    /* Colour is half as wide and high, rounded up, which is all that cameras record. */
    int colour_width, colour_height;
    const uint8_t *rgb[3]; /* NULL unless colour was asked for; equal if the picture is grey */
} Image;

enum {
    IMAGE_SLACK = 64,
    IMAGE_MAX_MEGAPIXELS = 65,
    IMAGE_MAX_SIDE = 32768,
    THUMBNAIL_LONG_SIDE = 160,
};

/* Buffers that are reused from one picture to the next. For one thread at a time. */
typedef struct Decoder Decoder;

Decoder *decoder_create(void);
void decoder_free(Decoder *decoder);
DEFINE_AUTO(Decoder, decoder_free);

/* `*out` is the decoder's until it next reads. A picture that is cut, unknown or past the limits
 * fails with a message that names the cause. */
Status decoder_read(Decoder *decoder, const Picture *picture, ImageRequest request, Image *out,
                    Error *error);

/* Appends a small JPEG of `image`, which decoder_read() has just given. It is in colour if
 * the image is. */
Status decoder_write_thumbnail(Decoder *decoder, const Image *image, Buffer *out, Error *error);

/* Appends a JPEG of packed RGB pixels. `quality` is from 1 to 100. */
Status image_write_jpeg(const uint8_t *rgb, int width, int height, int quality, Buffer *out,
                        Error *error);

/* Is it black or flat, with nothing in it to recognise? */
bool image_is_blank(const Image *image);
