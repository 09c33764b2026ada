/* Tells formats apart by their first bytes, and explains what was sent in place of an image. */
#include "image/source.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    size_t offset;
    const char *magic, *name;
    Status (*read)(Bytes file, Source *source, Error *error); /* NULL if it is only named */
} Format;

static const Format formats[] = {
    {0, "\xff\xd8", "JPEG", jpeg_read},
    {0, "\x89PNG", "PNG", png_read},
    {0, "BM", "BMP", bmp_read},
    {0, "P1", "PNM", pnm_read},
    {0, "P2", "PNM", pnm_read},
    {0, "P3", "PNM", pnm_read},
    {0, "P4", "PNM", pnm_read},
    {0, "P5", "PNM", pnm_read},
    {0, "P6", "PNM", pnm_read},
    {0, "P7\n", "PAM", NULL},
    {8, "WEBP", "WebP", NULL},
    {4, "ftypavi", "AVIF", NULL},
    {16, "avif", "AVIF", NULL}, /* a compatible brand, after a general one */
    {20, "avif", "AVIF", NULL},
    {4, "ftyphe", "HEIC", NULL},
    {4, "ftypmif", "HEIC (HEIF)", NULL},
    {4, "ftypmsf", "HEIC (HEIF)", NULL},
    {4, "ftyp", "MP4 video", NULL},
    {8, "AVI ", "AVI video", NULL},
    {0, "\x1a\x45\xdf\xa3", "Matroska video", NULL},
    {0, "GIF8", "GIF", NULL},
    {0, "II*", "TIFF", NULL},
    {0, "MM", "TIFF", NULL},
    {0, "\xff\x0a", "JPEG XL", NULL},
    {4, "JXL ", "JPEG XL", NULL},
    {4, "jP  ", "JPEG 2000", NULL},
    {0, "%PDF", "PDF", NULL},
    {0, "PK\3\4", "ZIP", NULL},
    {0, "\x93NUMPY", "NumPy", NULL},
};

enum {
    LONGEST_NAME = 255,
    SHORTEST_REMAINS = 16,
};

static bool has_at(Bytes file, size_t offset, const char *text) {
    return file.size >= offset && bytes_begin_with(bytes_skip(file, offset), text);
}

static bool is_one_line(Bytes file) {
    return !memchr(file.data, '\0', file.size) && !memchr(file.data, '\n', file.size) &&
           !memchr(file.data, '\r', file.size);
}

static bool is_file_name(Bytes file) {
    return file.size <= LONGEST_NAME && is_one_line(file) && !strchr("{[<", file.data[0]) &&
           text_is_utf8((const char *)file.data, file.size) &&
           (memchr(file.data, '.', file.size) || memchr(file.data, '/', file.size));
}

static Status refuse_file_name(Bytes file, Error *error) {
    AUTO_FREE char *name = text_format("%.*s", (int)file.size, (const char *)file.data);
    text_make_printable(name);
    return error_set(error, STATUS_INVALID,
                     "this is the text \"%s\", which looks like a file name, not an image; send "
                     "the file's contents (in curl, put @ before the name)",
                     name);
}

static Status read_as(const Format *format, Bytes file, Source *source, Error *error) {
    if (!format->read)
        return error_set(error, STATUS_UNSUPPORTED,
                         "the %s format is not read; convert it to JPEG or PNG", format->name);
    Status status = format->read(file, source, error);
    if (status && file.size >= SHORTEST_REMAINS && is_one_line(file))
        return error_set(error, STATUS_INVALID,
                         "the %s has lost its line breaks and zero bytes, as happens with "
                         "curl -d; use --data-binary",
                         format->name);
    return status;
}

Status file_read(Bytes file, Source *source, Error *error) {
    if (!file.size)
        return error_set(error, STATUS_INVALID, "the image is empty");
    if (has_at(file, 0, "/9j/") || has_at(file, 0, "iVBOR") || has_at(file, 0, "data:image"))
        return error_set(error, STATUS_INVALID,
                         "the image is still base64 text; send its bytes, or encode them just "
                         "once in the \"image\" field of JSON");
    if (is_file_name(file))
        return refuse_file_name(file, error);
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (has_at(file, format->offset, format->magic))
            return read_as(format, file, source, error);
    return error_set(error, STATUS_UNSUPPORTED,
                     "this is not a JPEG, PNG, BMP or PNM image; for raw pixels, give their "
                     "encoding, width and height");
}
