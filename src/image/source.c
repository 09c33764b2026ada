#include "image/source.h"

#include <inttypes.h>
#include <libexif/exif-data.h>

DEFINE_AUTO(ExifData, exif_data_unref);

/* A robot's frame needs less than this, and so never waits behind a photograph. */
enum {
    UNCLAIMED_BYTES = 16 << 20
};

Status source_set_size(Source *source, int64_t width, int64_t height, Error *error) {
    if (width < 1 || height < 1)
        return error_set(error, STATUS_INVALID,
                         "the image is %" PRId64 "x%" PRId64
                         " pixels; its width and height must be at least 1",
                         width, height);
    if (width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE ||
        width * height > IMAGE_MAX_MEGAPIXELS * INT64_C(1000000))
        return error_set(error, STATUS_TOO_LARGE,
                         "the image is %" PRId64 "x%" PRId64
                         " pixels, and the limit is %d megapixels and %d on a side; shrink it",
                         width, height, IMAGE_MAX_MEGAPIXELS, IMAGE_MAX_SIDE);
    source->width = (int)width;
    source->height = (int)height;
    return STATUS_OK;
}

Status source_claim(Source *source, size_t pixel_bytes, Error *error) {
    size_t bytes = pixel_bytes * source->width * source->height;
    if (bytes > UNCLAIMED_BYTES && claim_take(source->claim, bytes, error))
        return error_prefix(error, "the image of %dx%d pixels cannot be decoded", source->width,
                            source->height);
    return STATUS_OK;
}

Status source_reserve(Source *source, int count, uint8_t *data[3], Error *error) {
    size_t starts[4] = {0};
    for (int i = 0; i < count; i++)
        starts[i + 1] = starts[i] + source->planes[i].stride * source->planes[i].height;
    TRY(scratch_reserve(&source->planar, starts[count], error));
    for (int i = 0; i < 3; i++)
        source->planes[i].data = data[i] = i < count ? source->planar.data + starts[i] : NULL;
    return STATUS_OK;
}

Status source_split(Source *source, Plane pixels, Encoding encoding, Error *error) {
    if (encoding == ENCODING_MONO8) {
        source->planes[0] = pixels;
        return STATUS_OK;
    }
    SplitRow *split = encoding == ENCODING_RGB8   ? source->loops->split_rgb
                      : encoding == ENCODING_BGR8 ? source->loops->split_bgr
                                                  : source->loops->split_yuyv;
    int width = pixels.width, chroma = encoding == ENCODING_YUYV ? width / 2 : width;
    source->planes[0] = (Plane){NULL, width, pixels.height, width};
    source->planes[1] = source->planes[2] = (Plane){NULL, chroma, pixels.height, chroma};
    uint8_t *to[3];
    TRY(source_reserve(source, source->request.colour ? 3 : 1, to, error));
    for (ptrdiff_t y = 0; y < pixels.height; y++)
        split(pixels.data + y * pixels.stride, width, to[0] + y * width,
              to[1] ? to[1] + y * chroma : NULL, to[2] ? to[2] + y * chroma : NULL);
    return STATUS_OK;
}

void source_read_exif(Source *source, Bytes exif) {
    static const Orientation by_tag[] = {
        [2] = {.flip_across = true},
        [3] = {.flip_across = true, .flip_down = true},
        [4] = {.flip_down = true},
        [5] = {.transpose = true},
        [6] = {.transpose = true, .flip_across = true},
        [7] = {.transpose = true, .flip_across = true, .flip_down = true},
        [8] = {.transpose = true, .flip_down = true},
    };
    AUTO(ExifData) *data = exif_data_new();
    if (!data)
        abort();
    AUTO_BUFFER block = {0};
    buffer_append(&block, "Exif\0", 6);
    buffer_append(&block, exif.data, exif.size < UINT16_MAX ? exif.size : UINT16_MAX);
    exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data, block.data, block.size);

    /* The first directory is the picture's; the next is its preview's. */
    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    ExifByteOrder order = exif_data_get_byte_order(data);
    size_t tag = 0;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
        tag = exif_get_short(entry->data, order);
    if (entry && entry->format == EXIF_FORMAT_LONG && entry->size >= 4)
        tag = exif_get_long(entry->data, order);
    if (tag < COUNT_OF(by_tag))
        source->orientation = by_tag[tag];
}
