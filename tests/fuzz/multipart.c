/* Splits any form. The input is a Content-Type, a NUL and the body. */
#include "fuzz.h"

#include "base/text.h"
#include "http/multipart.h"

#include <string.h>

/* Whatever is put in a form must come out of it, byte for byte. */
static void check_round_trip(Bytes content) {
    static const char opening[] = "--edge\r\nContent-Disposition: form-data; name=a\r\n\r\n";
    static const char closing[] = "\r\n--edge--\r\n";
    if (memmem(content.data, content.size, "--edge", strlen("--edge")))
        return;
    AUTO_BUFFER body = {0};
    buffer_append(&body, opening, strlen(opening));
    buffer_append(&body, content.data, content.size);
    buffer_append(&body, closing, strlen(closing));
    __attribute__((cleanup(form_clear))) Form form = {0};
    Error error;
    if (form_split(&form, NULL, buffer_bytes(&body), 1, &error) || form.count != 1 ||
        form.parts->content.size != content.size ||
        memcmp(form.parts->content.data, content.data, content.size) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_round_trip((Bytes){data, size});
    const uint8_t *end = memchr(data, '\0', size);
    Bytes body = end ? (Bytes){end + 1, data + size - end - 1} : (Bytes){data, size};
    __attribute__((cleanup(form_clear))) Form form = {0};
    Error error;
    if (form_split(&form, end ? (const char *)data : NULL, body, 50, &error))
        return 0;
    for (size_t i = 0; i < form.count; i++) {
        const Part *part = &form.parts[i];
        if (!text_is_utf8(part->field, strlen(part->field)) || part->content.data < body.data ||
            part->content.data + part->content.size > body.data + body.size)
            abort();
    }
    return 0;
}
