/* Frames that are not encoded: rows of pixels, whose size the sender states. */
#include "image/source.h"

#include <inttypes.h>

Status raw_read(const Picture *picture, Source *source, Error *error) {
    static const int pixel_bytes[] = {
        [ENCODING_MONO8] = 1, [ENCODING_RGB8] = 3, [ENCODING_BGR8] = 3, [ENCODING_YUYV] = 2};
    TRY(source_set_size(source, picture->width, picture->height, error));
    if (picture->encoding == ENCODING_YUYV && picture->width % 2)
        return error_set(error, STATUS_INVALID, "a yuyv frame must have an even width");

    int64_t row = picture->width * pixel_bytes[picture->encoding];
    int64_t stride = picture->stride ? picture->stride : row;
    if (stride < row || stride > INT32_MAX)
        return error_set(error, STATUS_INVALID,
                         "a stride of %" PRId64 " does not suit rows of %" PRId64
                         " bytes; give the bytes from the start of one row to the next",
                         stride, row);

    /* The last row may lack its padding. More bytes than that mean a wrong size or encoding. */
    size_t size = picture->bytes.size, full = stride * picture->height;
    if (size > full || size < full - (stride - row))
        return error_set(error, STATUS_INVALID,
                         "the raw frame has %zu bytes, but %" PRId64 " rows of %" PRId64
                         " make %zu; check its encoding, width, height and stride",
                         size, picture->height, stride, full);
    TRY(source_claim(source, picture->encoding == ENCODING_MONO8 ? 0 : 3, error));
    Plane pixels = {picture->bytes.data, source->width, source->height, stride};
    return source_split(source, pixels, picture->encoding, error);
}
