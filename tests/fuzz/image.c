/* Any bytes, as an image file: a refusal with a message, or an image of the size asked for. */
#include "fuzz.h"

#include "base/text.h"
#include "image/image.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <string.h>
#include <sys/param.h>

/* With wrong checksums, no changed PNG would reach the decoder. */
static void seal_png(uint8_t *data, size_t size) {
    if (size < 8 || memcmp(data + 1, "PNG", 3) != 0)
        return;
    for (size_t at = 8, length; at + 12 <= size; at += 12 + length) {
        Reader chunk = {.rest = {data + at, 4}};
        length = ntohl(READER_GET(&chunk, uint32_t));
        if (length > size - at - 12)
            return;
        uint32_t sum = htonl(libdeflate_crc32(0, data + at + 4, 4 + length));
        memcpy(data + at + 8 + length, &sum, sizeof sum);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE uint8_t *file = memory_copy(data, size, 1);
    seal_png(file, size);
    AUTO(Decoder) *decoder = decoder_create();
    ImageRequest request = {.long_side = size & 2 ? 48 : 9, .colour = size & 1};
    Image image;
    Error error;
    if (decoder_read(decoder, &(Picture){.bytes = {file, size}}, request, &image, &error)) {
        if (!*error.message || !text_is_utf8(error.message, strlen(error.message)))
            abort();
        return 0;
    }
    AUTO_BUFFER thumbnail = {0};
    if (MAX(image.width, image.height) != request.long_side ||
        (!image_is_blank(&image) && decoder_write_thumbnail(decoder, &image, &thumbnail, &error)))
        abort();
    return 0;
}
