/* The stream of JPEGs that toposctl reads from ffmpeg. Links with clients/cli/video.c. */
#include "scratch.h"

#include "../../clients/cli/video.h"

static Status check_frame(void *context, Bytes jpeg, Time offset, Error *error) {
    (void)error;
    Time *previous = context;
    if (!jpeg.size || offset <= *previous)
        abort();
    *previous = offset;
    return STATUS_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Scratch file = scratch_create(data, size);
    FILE *stream = fopen(file.path, "rbe");
    video_parse(stream, VIDEO_DEFAULT_RATE, check_frame, &(Time){-1}, &(Error){0});
    fclose(stream);
    close(file.descriptor);
    return 0;
}
