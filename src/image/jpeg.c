/* JPEG, through TurboJPEG. It scales while decoding, and stops at luma and chroma planes. */
#include "image/source.h"

#include <string.h>
#include <sys/param.h>
#include <turbojpeg.h>

enum {
    MARKER = 0xff,
    FIRST_SEGMENT = 0xc0,
    PROGRESSIVE = 2, /* the last two bits of a frame header's marker */
    FIRST_RESTART = 0xd0,
    END_OF_IMAGE = 0xd9,
    START_OF_SCAN = 0xda,
    JFIF_SEGMENT = 0xe0,
    EXIF_SEGMENT = 0xe1,
    THUMBNAIL_QUALITY = 70,
};

typedef void Turbo;
DEFINE_AUTO(Turbo, tjDestroy);

static Status refuse_for_memory(Error *error) {
    return error_set(error, STATUS_UNAVAILABLE, "no memory is free for the JPEG; try later");
}

static bool starts_segment(const uint8_t *at) {
    return at[0] == MARKER && at[1] >= FIRST_SEGMENT && at[1] != MARKER &&
           (at[1] < FIRST_RESTART || at[1] > END_OF_IMAGE);
}

/* Coded data never holds the end marker. Padding, or a phone's trailer, may follow it. */
static bool has_end(const uint8_t *scan, size_t size) {
    for (const uint8_t *at; (at = memrchr(scan, END_OF_IMAGE, size)); size = at - scan)
        if (at[-1] == MARKER)
            return true;
    return false;
}

static bool is_frame_header(const uint8_t *segment, size_t size) {
    /* Three other kinds of segment have numbers among theirs. */
    return size >= 10 && segment[1] >> 4 == FIRST_SEGMENT >> 4 &&
           (segment[1] % 4 || segment[1] == FIRST_SEGMENT);
}

/* A picture that comes in several scans is held whole, at two bytes a sample. */
static size_t held_for_each_pixel(const uint8_t *frame, const uint8_t *scan) {
    size_t components = frame ? frame[9] : 0;
    return components && (frame[1] % 4 == PROGRESSIVE || scan[4] < components) ? 2 * components : 0;
}

/* Unless the file has `usual` at `at`, copies it that far and puts `usual` in place. */
static void make_usual(Bytes file, size_t at, Bytes usual, Buffer *clean, size_t *copied) {
    if (!memcmp(file.data + at, usual.data, usual.size))
        return;
    buffer_append(clean, file.data + *copied, at - *copied);
    buffer_append(clean, usual.data, usual.size);
    *copied = at + usual.size;
}

/* Walks the segments before the first scan, for the orientation and to see that the file is whole.
 * TurboJPEG reports only its first warning, so junk between segments, or an odd value in a field
 * that it ignores, would hide damage further on: `clean` then gets a copy of the file without. */
static Status walk_segments(Bytes file, Source *source, Buffer *clean, size_t *held, Error *error) {
    static const uint8_t major_version[] = {1}, every_coefficient[] = {0, 63, 0};
    size_t copied = 0, end = 2;
    const uint8_t *frame = NULL;
    bool has_exif = false;
    for (size_t at = end; at + 4 <= file.size;) {
        const uint8_t *segment = file.data + at;
        if (!starts_segment(segment)) {
            at++;
            continue;
        }
        if (at > end) {
            buffer_append(clean, file.data + copied, end - copied);
            copied = at;
        }
        size_t size = 2 + (segment[2] << 8 | segment[3]);
        if (size > file.size - at)
            break;
        at = end = at + size;
        if (segment[1] == EXIF_SEGMENT && !has_exif && size > 10 &&
            !memcmp(segment + 4, "Exif", 5)) {
            source_read_exif(source, (Bytes){segment + 10, size - 10});
            has_exif = true;
        }
        if (segment[1] == JFIF_SEGMENT && size > 10 && !memcmp(segment + 4, "JFIF", 5))
            make_usual(file, at - size + 9, (Bytes){major_version, 1}, clean, &copied);
        if (is_frame_header(segment, size))
            frame = segment;
        if (segment[1] == START_OF_SCAN) {
            if (!has_end(file.data + at, file.size - at))
                break;
            *held = held_for_each_pixel(frame, segment);
            if (frame && frame[1] % 4 != PROGRESSIVE && size >= 10)
                make_usual(file, at - 3, (Bytes){every_coefficient, 3}, clean, &copied);
            if (copied)
                buffer_append(clean, file.data + copied, file.size - copied);
            return STATUS_OK;
        }
    }
    return error_cut(error, "JPEG");
}

/* Warnings fail a call just as errors do, and only their text tells the harmless ones. */
static Status judge(Turbo *turbo, int result, Error *error) {
    static const char *const harmless[] = {"extraneous bytes", "Invalid SOS parameters",
                                           "unknown JFIF revision", "Unknown Adobe color"};
    if (!result)
        return STATUS_OK;
    const char *message = tjGetErrorStr2(turbo);
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        if (strstr(message, harmless[i]))
            return STATUS_OK;
    if (strcasestr(message, "memory"))
        return refuse_for_memory(error);
    if (strstr(message, "Unsupported"))
        return error_set(error, STATUS_UNSUPPORTED,
                         "this kind of JPEG is not read (%s); save it with 8 bits", message);
    return error_set(error, STATUS_INVALID, "the JPEG is damaged or cut short (%s)", message);
}

/* The size to decode at. Only halvings have vectorised transforms. */
static Plane decoded_size(const Source *source) {
    int wanted = source->request.long_side, divisor = 1;
    while (wanted && divisor < 8 && MAX(source->width, source->height) >= 2 * divisor * wanted)
        divisor *= 2;
    int width = howmany(source->width, divisor);
    return (Plane){NULL, width, howmany(source->height, divisor), width};
}

static Status decode_planes(Turbo *turbo, Bytes file, int sampling, Source *source, Error *error) {
    Plane size = decoded_size(source);
    int strides[3];
    for (int i = 0; i < 3; i++) {
        strides[i] = tjPlaneWidth(i, size.width, sampling);
        source->planes[i] =
            (Plane){NULL, strides[i], tjPlaneHeight(i, size.height, sampling), strides[i]};
    }
    uint8_t *data[3];
    TRY(source_reserve(source, 3, data, error));
    /* Luma is padded to a whole number of chroma samples. */
    source->planes[0].width = size.width;
    source->planes[0].height = size.height;
    return judge(turbo,
                 tjDecompressToYUVPlanes(turbo, file.data, file.size, data, size.width, strides,
                                         size.height, TJFLAG_LIMITSCANS),
                 error);
}

/* Inks are stored inverted, as Photoshop began and all writers follow. */
static void inks_to_rgb(uint8_t *pixels, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int black = pixels[4 * i + 3];
        for (size_t c = 0; c < 3; c++)
            pixels[3 * i + c] = (pixels[4 * i + c] * black + 127) / 255;
    }
}

static Status decode_pixels(Turbo *turbo, Bytes file, int format, Source *source, Error *error) {
    Plane pixels = decoded_size(source);
    size_t count = (size_t)pixels.width * pixels.height;
    TRY(scratch_reserve(&source->interleaved, count * tjPixelSize[format], error));
    uint8_t *data = source->interleaved.data;
    TRY(judge(turbo,
              tjDecompress2(turbo, file.data, file.size, data, pixels.width, 0, pixels.height,
                            format, TJFLAG_LIMITSCANS),
              error));
    if (format == TJPF_CMYK)
        inks_to_rgb(data, count);
    pixels.data = data;
    pixels.stride *= format == TJPF_GRAY ? 1 : 3;
    return source_split(source, pixels, format == TJPF_GRAY ? ENCODING_MONO8 : ENCODING_RGB8,
                        error);
}

Status jpeg_read(Bytes file, Source *source, Error *error) {
    AUTO_BUFFER clean = {0};
    size_t held;
    TRY(walk_segments(file, source, &clean, &held, error));
    if (clean.size)
        file = buffer_bytes(&clean);

    /* A handle keeps its last picture's Huffman tables, and would use them for a webcam's frame
     * that has none, so each picture gets its own. */
    AUTO(Turbo) *turbo = tjInitDecompress();
    if (!turbo)
        return refuse_for_memory(error);
    /* A rare sampling fails this call after all else is known, and can still be decoded. */
    int width = 0, height = 0, sampling = -1, space = -1;
    int result =
        tjDecompressHeader3(turbo, file.data, file.size, &width, &height, &sampling, &space);
    if (!width)
        TRY(judge(turbo, result, error));
    TRY(source_set_size(source, width, height, error));
    TRY(source_claim(source, held, error));

    if (space == TJCS_CMYK || space == TJCS_YCCK)
        return decode_pixels(turbo, file, TJPF_CMYK, source, error);
    if (space == TJCS_GRAY || (space == TJCS_YCbCr && sampling >= 0 && !source->request.colour))
        return decode_pixels(turbo, file, TJPF_GRAY, source, error);
    if (space == TJCS_YCbCr && sampling >= 0)
        return decode_planes(turbo, file, sampling, source, error);
    return decode_pixels(turbo, file, TJPF_RGB, source, error);
}

Status jpeg_write(const Plane planes[3], Buffer *out, Error *error) {
    AUTO(Turbo) *turbo = tjInitCompress();
    int sampling = planes[1].data ? TJSAMP_420 : TJSAMP_GRAY;
    unsigned long size = tjBufSize(planes[0].width, planes[0].height, sampling);
    AUTO_FREE uint8_t *jpeg = memory_try(size, 1, error);
    const uint8_t *data[] = {planes[0].data, planes[1].data, planes[2].data};
    if (!turbo || !jpeg ||
        tjCompressFromYUVPlanes(turbo, data, planes[0].width, NULL, planes[0].height, sampling,
                                &jpeg, &size, THUMBNAIL_QUALITY, TJFLAG_NOREALLOC))
        return refuse_for_memory(error);
    buffer_append(out, jpeg, size);
    return STATUS_OK;
}

Status image_write_jpeg(const uint8_t *rgb, int width, int height, int quality, Buffer *out,
                        Error *error) {
    AUTO(Turbo) *turbo = tjInitCompress();
    unsigned long size = tjBufSize(width, height, TJSAMP_420);
    AUTO_FREE uint8_t *jpeg = memory_try(size, 1, error);
    if (!turbo || !jpeg ||
        tjCompress2(turbo, rgb, width, 0, height, TJPF_RGB, &jpeg, &size, TJSAMP_420, quality,
                    TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT))
        return refuse_for_memory(error);
    buffer_append(out, jpeg, size);
    return STATUS_OK;
}
