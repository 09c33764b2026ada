/* PNG and BMP, through stb_image. It trusts its input, so headers are checked here first. */
#ifndef __clang__
/* It keeps a palette on the stack, and reads entries that a damaged file never set. */
#pragma GCC optimize("trivial-auto-var-init=zero")
#endif

#include "image/source.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

/* The most that one allocation may take for the picture that this thread is reading, which stops
 * data that inflates without end. stb_image passes its allocator no context. */
static _Thread_local size_t allowance;
static _Thread_local const char *fault; /* why it failed, if stb_image cannot know */

static void *allocate(size_t size) {
    return size <= allowance ? calloc(size ? size : 1, 1) : NULL;
}

static void *reallocate(void *memory, size_t size) {
    if (size <= allowance)
        return realloc(memory, size);
    fault = "more data than pixels";
    return NULL;
}

#define STBI_MALLOC allocate
#define STBI_REALLOC reallocate
#define STBI_FREE free
#define STBI_ASSERT(condition) ((void)0)
#define STBI_ONLY_PNG
#define STBI_ONLY_BMP
#define STBI_NO_ZLIB
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb/stb_image.h>

enum {
    PNG_SIGNATURE = 8,
    PNG_CHUNK_FRAME = 12, /* length, type and checksum */
    ZLIB_HEADER = 2,
    PNG_HAS_PALETTE = 1,
    PNG_HAS_COLOUR = 2,
    PNG_HAS_ALPHA = 4,
    BMP_FILE_HEADER = 14,
    BMP_OLD_HEADER = 12,
    BMP_USUAL_HEADER = 40,
    BMP_LONG_HEADER = 108,
    BMP_MASKS = 12,     /* bytes, within a longer header or after the usual one */
    BMP_HAS_MASKS = 3,  /* in place of a kind of compression */
    EXPANDED_PIXEL = 4, /* from a palette, or a BMP */
};

typedef struct libdeflate_decompressor Inflater;
DEFINE_AUTO(Inflater, libdeflate_free_decompressor);

/* stb_image calls this in place of its own, which is far slower. Its guess at the size is too small
 * for an interlaced picture. */
char *stbi_zlib_decode_malloc_guesssize_headerflag(const char *buffer, int len, int initial_size,
                                                   int *outlen, int parse_header) {
    AUTO(Inflater) *inflater = libdeflate_alloc_decompressor();
    int header = parse_header ? MIN(len, ZLIB_HEADER) : 0;
    size_t most = MIN(allowance, INT_MAX), size;
    for (size_t room = MIN((size_t)initial_size, most);; room = MIN(2 * room + 1, most)) {
        AUTO_FREE char *data = memory_try(room, 1, &(Error){0});
        if (!inflater || !data) {
            fault = "Out of memory";
            return NULL;
        }
        enum libdeflate_result result = libdeflate_deflate_decompress(
            inflater, buffer + header, len - header, data, room, &size);
        if (result == LIBDEFLATE_SUCCESS) {
            *outlen = (int)size;
            return TAKE(data);
        }
        if (result == LIBDEFLATE_BAD_DATA || room == most) {
            fault = result == LIBDEFLATE_BAD_DATA ? "bad compressed data" : "more data than pixels";
            return NULL;
        }
    }
}

/* Alpha is dropped: what a camera saw is in the other channels. The file's own pixels take at most
 * `pixel` bytes each, and are held twice over. */
static Status decode(Bytes file, const char *format, bool grey, size_t pixel, Source *source,
                     Error *error) {
    /* Buffers grow by doubling, and the rows of an interlaced PNG have up to two filter bytes. */
    size_t rows = ((size_t)source->width * pixel + 2) * source->height;
    allowance = 2 * (rows + file.size) + BUFSIZ;
    fault = NULL;
    if (file.size > INT_MAX / 2)
        return error_set(error, STATUS_TOO_LARGE, "the %s is over 1 GB; shrink it", format);
    TRY(source_claim(source, 2 * pixel, error));
    int width, height, channels = grey ? 1 : 3;
    uint8_t *pixels =
        stbi_load_from_memory(file.data, (int)file.size, &width, &height, NULL, channels);
    if (!pixels) {
        const char *reason = fault ? fault : stbi_failure_reason();
        if (reason && strstr(reason, "Out of memory"))
            return error_set(error, STATUS_UNAVAILABLE, "no memory is free for the %s; try later",
                             format);
        return error_set(error, STATUS_INVALID, "the %s is damaged (%s)", format,
                         reason ? reason : "no cause is known");
    }
    scratch_trim(&source->interleaved, 0);
    source->interleaved = (Scratch){pixels, (size_t)width * height * channels};
    return source_split(source, (Plane){pixels, width, height, (ptrdiff_t)width * channels},
                        grey ? ENCODING_MONO8 : ENCODING_RGB8, error);
}

static Reader reader_at(Bytes file, size_t offset) {
    return offset <= file.size ? (Reader){.rest = {file.data + offset, file.size - offset}}
                               : (Reader){.failed = true};
}

static size_t png_pixel_bytes(int depth, int type) {
    if (type & PNG_HAS_PALETTE)
        return EXPANDED_PIXEL;
    size_t channels = (type & PNG_HAS_COLOUR ? 3 : 1) + !!(type & PNG_HAS_ALPHA);
    return depth > 8 ? 2 * channels : channels;
}

Status png_read(Bytes file, Source *source, Error *error) {
    int depth = 0, colour_type = 0;
    for (size_t at = PNG_SIGNATURE; at + PNG_CHUNK_FRAME <= file.size;) {
        Reader chunk = reader_at(file, at);
        size_t size = ntohl(READER_GET(&chunk, uint32_t));
        char type[5] = "";
        reader_copy(&chunk, type, 4);
        if (size > file.size - at - PNG_CHUNK_FRAME)
            break;
        /* stb_image checks no sum. A chunk whose name starts in lower case holds no pixels. */
        Reader sum = {.rest = {chunk.rest.data + size, sizeof(uint32_t)}};
        if (!islower((uint8_t)*type) &&
            libdeflate_crc32(0, chunk.rest.data - 4, 4 + size) != ntohl(READER_GET(&sum, uint32_t)))
            return error_set(error, STATUS_INVALID, "the PNG is damaged (a checksum is wrong)");
        at += size + PNG_CHUNK_FRAME;
        if (!strcmp(type, "IHDR")) {
            uint32_t width = ntohl(READER_GET(&chunk, uint32_t));
            TRY(source_set_size(source, width, ntohl(READER_GET(&chunk, uint32_t)), error));
            depth = READER_GET(&chunk, uint8_t);
            colour_type = READER_GET(&chunk, uint8_t);
        } else if (!source->width) {
            return error_set(error, STATUS_INVALID, "the PNG is damaged (no header)");
        } else if (!strcmp(type, "eXIf")) {
            source_read_exif(source, (Bytes){chunk.rest.data, size});
        } else if (!strcmp(type, "IEND")) {
            return decode(file, "PNG", !(colour_type & PNG_HAS_COLOUR),
                          png_pixel_bytes(depth, colour_type), source, error);
        }
    }
    return error_cut(error, "PNG");
}

typedef struct {
    uint64_t start, header_size, bits;
    int64_t width, height;
    uint32_t compression;
} Bmp;

/* stb_image loses the last four colours of an old header's palette. In true colour it allows no gap
 * before the pixels, and looks for masks within a header only if that is a long one. */
static bool is_misread(const Bmp *bmp) {
    if (bmp->bits <= 8)
        return bmp->header_size == BMP_OLD_HEADER;
    if (bmp->header_size < BMP_USUAL_HEADER && bmp->header_size != BMP_OLD_HEADER)
        return false;
    if (bmp->compression == BMP_HAS_MASKS && bmp->header_size < BMP_LONG_HEADER)
        return bmp->start > BMP_FILE_HEADER + BMP_USUAL_HEADER + BMP_MASKS;
    return bmp->start > BMP_FILE_HEADER + bmp->header_size;
}

static Buffer with_usual_header(Bytes file, const Bmp *bmp) {
    AUTO_BUFFER table = {0};
    if (bmp->bits <= 8) {
        const uint8_t *colours = file.data + BMP_FILE_HEADER + BMP_OLD_HEADER;
        size_t count = MIN((file.data + bmp->start - colours) / 3, 1 << bmp->bits);
        for (size_t i = 0; i < count; i++) {
            buffer_append(&table, colours + 3 * i, 3);
            BUFFER_PUT(&table, uint8_t, 0);
        }
    } else if (bmp->compression == BMP_HAS_MASKS) {
        buffer_append(&table, file.data + BMP_FILE_HEADER + BMP_USUAL_HEADER, BMP_MASKS);
    }
    uint32_t start = BMP_FILE_HEADER + BMP_USUAL_HEADER + table.size, planes = 1;
    uint32_t header[BMP_USUAL_HEADER / 4] = {BMP_USUAL_HEADER, bmp->width, bmp->height,
                                             bmp->bits << 16 | planes, bmp->compression};
    Buffer usual = {0};
    buffer_append(&usual, file.data, BMP_FILE_HEADER - sizeof start);
    buffer_append(&usual, &start, sizeof start);
    buffer_append(&usual, header, sizeof header);
    buffer_append(&usual, table.data, table.size);
    buffer_append(&usual, file.data + bmp->start, file.size - bmp->start);
    return usual;
}

Status bmp_read(Bytes file, Source *source, Error *error) {
    Reader header = reader_at(file, 10);
    Bmp bmp;
    bmp.start = READER_GET(&header, uint32_t);
    bmp.header_size = READER_GET(&header, uint32_t);
    bool old = bmp.header_size == BMP_OLD_HEADER;
    bmp.width = old ? READER_GET(&header, uint16_t) : READER_GET(&header, int32_t);
    bmp.height = old ? READER_GET(&header, uint16_t) : READER_GET(&header, int32_t);
    READER_GET(&header, uint16_t); /* the number of planes */
    bmp.bits = READER_GET(&header, uint16_t);
    bmp.compression = old ? 0 : READER_GET(&header, uint32_t);
    if (header.failed)
        return error_cut(error, "BMP");
    TRY(source_set_size(source, bmp.width, llabs(bmp.height), error));
    if (bmp.compression != 0 && bmp.compression != BMP_HAS_MASKS)
        return error_set(error, STATUS_UNSUPPORTED,
                         "compressed BMP is not read; convert it to JPEG or PNG");
    if (bmp.start < BMP_FILE_HEADER + bmp.header_size)
        return error_set(error, STATUS_INVALID, "the BMP is damaged (pixels within its header)");
    if (bmp.start + (bmp.width * bmp.bits + 31) / 32 * 4 * source->height > file.size)
        return error_cut(error, "BMP");
    AUTO_BUFFER usual = is_misread(&bmp) ? with_usual_header(file, &bmp) : (Buffer){0};
    return decode(usual.size ? buffer_bytes(&usual) : file, "BMP", false, EXPANDED_PIXEL, source,
                  error);
}
