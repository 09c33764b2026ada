/* Every format is read into luma and chroma planes. They are resized as such, and colour becomes
 * RGB only at the end, where there is least of it. */
#include "image/source.h"

#include <sys/param.h>

enum {
    KEPT_BYTES = 2 << 20 /* in each buffer between pictures; larger ones are given back */
};

struct Decoder {
    Source source;
    Resizer resizer;
    Scratch luma, colour, thumbnail;
    Plane chroma[2]; /* of the last image, within `colour`; no data if it was grey */
};

Decoder *decoder_create(void) {
    Decoder *decoder = NEW(Decoder, 1);
    decoder->source.loops = decoder->resizer.loops = SIMD_PICK(image_loops, cpu_chosen());
    return decoder;
}

static void trim_working_memory(Decoder *decoder, size_t keep) {
    scratch_trim(&decoder->source.planar, keep);
    scratch_trim(&decoder->source.interleaved, keep);
    scratch_trim(&decoder->resizer.scratch[0], keep);
    scratch_trim(&decoder->resizer.scratch[1], keep);
    scratch_trim(&decoder->thumbnail, keep);
}

static void trim_image(Decoder *decoder, size_t keep) {
    scratch_trim(&decoder->luma, keep);
    scratch_trim(&decoder->colour, keep);
}

void decoder_free(Decoder *decoder) {
    if (!decoder)
        return;
    trim_working_memory(decoder, 0);
    trim_image(decoder, 0);
    free(decoder);
}

static int scale_side(int side, int from, int to) {
    return MAX(1, (int)(((int64_t)side * to + from / 2) / from));
}

static Plane luma_of(const Image *image) {
    return (Plane){image->luma, image->width, image->height, image->width};
}

static Status make_luma(Decoder *decoder, Image *image, Error *error) {
    const Source *source = &decoder->source;
    int from = MAX(source->width, source->height);
    int to = source->request.long_side ? source->request.long_side : from;
    bool turned = source->orientation.transpose;
    *image = (Image){.width = scale_side(turned ? source->height : source->width, from, to),
                     .height = scale_side(turned ? source->width : source->height, from, to)};
    TRY(scratch_reserve(&decoder->luma, (size_t)image->width * image->height, error));
    image->luma = decoder->luma.data;
    return plane_resize(&decoder->resizer, source->planes[0], source->orientation, image->width,
                        image->height, decoder->luma.data, error);
}

static Status make_colour(Decoder *decoder, Image *image, Error *error) {
    const Source *source = &decoder->source;
    int width = image->colour_width = howmany(image->width, 2);
    int height = image->colour_height = howmany(image->height, 2);
    size_t size = (size_t)width * height;
    TRY(scratch_reserve(&decoder->colour, 6 * size, error));
    uint8_t *y = decoder->colour.data;
    TRY(plane_resize(&decoder->resizer, luma_of(image), (Orientation){0}, width, height, y, error));
    if (!source->planes[1].data) {
        image->rgb[0] = image->rgb[1] = image->rgb[2] = y;
        return STATUS_OK;
    }
    for (size_t i = 1; i < 3; i++) {
        TRY(plane_resize(&decoder->resizer, source->planes[i], source->orientation, width, height,
                         y + i * size, error));
        decoder->chroma[i - 1] = (Plane){y + i * size, width, height, width};
    }
    uint8_t *rgb[] = {y + 3 * size, y + 4 * size, y + 5 * size};
    source->loops->to_rgb((const uint8_t *[]){y, y + size, y + 2 * size}, size, rgb);
    for (int c = 0; c < 3; c++)
        image->rgb[c] = rgb[c];
    return STATUS_OK;
}

static Status read_image(Decoder *decoder, const Picture *picture, Image *out, Error *error) {
    TRY(picture->encoding == ENCODING_FILE ? file_read(picture->bytes, &decoder->source, error)
                                           : raw_read(picture, &decoder->source, error));
    TRY(make_luma(decoder, out, error));
    return decoder->source.request.colour ? make_colour(decoder, out, error) : STATUS_OK;
}

Status decoder_read(Decoder *decoder, const Picture *picture, ImageRequest request, Image *out,
                    Error *error) {
    Source *source = &decoder->source;
    *source = (Source){.request = request,
                       .claim = picture->claim,
                       .loops = source->loops,
                       .planar = source->planar,
                       .interleaved = source->interleaved};
    decoder->chroma[0] = decoder->chroma[1] = (Plane){0};
    trim_image(decoder, KEPT_BYTES);
    Status status = read_image(decoder, picture, out, error);
    trim_working_memory(decoder, KEPT_BYTES);
    return status;
}

Status decoder_write_thumbnail(Decoder *decoder, const Image *image, Buffer *out, Error *error) {
    int from = MAX(image->width, image->height), to = MIN(from, THUMBNAIL_LONG_SIDE);
    /* Even sides give each chroma sample a whole square of luma. */
    int width = roundup(scale_side(image->width, from, to), 2);
    int height = roundup(scale_side(image->height, from, to), 2);
    size_t size = (size_t)width * height;
    TRY(scratch_reserve(&decoder->thumbnail, 3 * size, error));

    Plane large[] = {luma_of(image), decoder->chroma[0], decoder->chroma[1]}, small[3] = {0};
    for (size_t i = 0; i < 3 && large[i].data; i++) {
        uint8_t *data = decoder->thumbnail.data + i * size;
        int step = i ? 2 : 1;
        small[i] = (Plane){data, width / step, height / step, width / step};
        TRY(plane_resize(&decoder->resizer, large[i], (Orientation){0}, small[i].width,
                         small[i].height, data, error));
    }
    return jpeg_write(small, out, error);
}
