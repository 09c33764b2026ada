/* Routes any request and reads its frames, as the server does before it calls the service. The
 * input is a path, then parameters as NAME=VALUE, each on a line; an empty line; and the body. */
#include "fuzz.h"

#include "base/text.h"
#include "http/frames.h"
#include "http/routes.h"

#include <string.h>

static void read_request(const char *lines, Bytes body, bool labelled) {
    Site site = {.limits = &(ServiceConfig){.max_batch_frames = 100},
                 .admission = admission_create(8, 1 << 30, 0)};
    Request request = {.site = &site, .method = "POST", .query.in_url = true, .content = body};
    AUTO_FREE char *copy = text_copy(lines);
    char *rest = copy;
    request.path = strsep(&rest, "\n");
    for (char *value; (value = strsep(&rest, "\n"));) {
        const char *name = strsep(&value, "=");
        request_add_parameter(&request, name, value);
    }

    Error error, cause;
    Frames frames;
    if (route_find(&request, &cause))
        route_refuse(&request, &cause, &error);
    if (admission_enter(site.admission, &request.ticket, &error))
        abort();
    if (labelled ? frames_read_labelled(&request, &frames, &error)
                 : frames_read_unlabelled(&request, 100, &frames, &error)) {
        frames_explain(&request, &error);
        if (!text_is_utf8(error.message, strlen(error.message)))
            abort();
    } else if (!frames.count || (labelled && !frames.frames->place)) {
        abort();
    }
    request_clear(&request);
    admission_free(site.admission);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *gap = memmem(data, size, "\n\n", 2);
    AUTO_FREE char *lines = text_format("%.*s", gap ? (int)(gap - data) : 0, (const char *)data);
    Bytes body = gap ? (Bytes){gap + 2, data + size - gap - 2} : (Bytes){data, size};
    read_request(lines, body, false);
    read_request(lines, body, true);
    return 0;
}
