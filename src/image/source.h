/* What the reader of each format gives: planes of luma and chroma, not yet upright or resized. */
#pragma once

#include "image/image.h"
#include "image/plane.h"

typedef struct {
    /* Set by the caller. */
    ImageRequest request;
    Claim *claim;
    const ImageLoops *loops;
    Scratch planar, interleaved; /* for the reader to use */

    int width, height; /* the picture's own, as stored; the planes may be smaller */
    Orientation orientation;
    Plane planes[3]; /* Y, Cb, Cr; chroma has no data if it is absent or was not asked for */
} Source;

/* Records the size that a header gives, or refuses it. */
Status source_set_size(Source *source, int64_t width, int64_t height, Error *error);

/* Claims so many bytes for each pixel of that size, unless they are few in all. */
Status source_claim(Source *source, size_t pixel_bytes, Error *error);

/* Points the first `count` planes, whose sizes and strides are set, at room in `planar`. */
Status source_reserve(Source *source, int count, uint8_t *data[3], Error *error);

/* Sets the planes from rows of pixels in a raw encoding. Grey ones are borrowed, not copied. */
Status source_split(Source *source, Plane pixels, Encoding encoding, Error *error);

/* Sets the orientation from an EXIF block, which starts at its TIFF header. */
void source_read_exif(Source *source, Bytes exif);

Status raw_read(const Picture *picture, Source *source, Error *error);

/* Reads a file of any format, or says what else the bytes seem to be. */
Status file_read(Bytes file, Source *source, Error *error);
Status jpeg_read(Bytes file, Source *source, Error *error);
Status png_read(Bytes file, Source *source, Error *error);
Status bmp_read(Bytes file, Source *source, Error *error);
Status pnm_read(Bytes file, Source *source, Error *error);

/* Appends a JPEG of luma, and of chroma at half its size if that has data. */
Status jpeg_write(const Plane planes[3], Buffer *out, Error *error);

#define error_cut(error, format) \
    error_set(error, STATUS_INVALID, "the " format " is cut short; send the whole file")
