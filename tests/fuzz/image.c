/* Any bytes, as an image file: a refusal with a message, or an image of the size asked for. */
#include "fuzz.h"

#include "base/text.h"
#include "image/image.h"

#include <string.h>
#include <sys/param.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO(Decoder) *decoder = decoder_create();
    ImageRequest request = {.long_side = size & 2 ? 48 : 9, .colour = size & 1};
    Image image;
    Error error;
    if (decoder_read(decoder, &(Picture){.bytes = {data, size}}, request, &image, &error)) {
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
