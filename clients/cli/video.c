#include "video.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LONGEST_SIDE = 1280, /* more than any cue looks at */
    MAX_JPEG_BYTES = 16 << 20,
};

/* The length of the next JPEG, at whose start it leaves the stream; 0 at the end. */
static size_t read_header(FILE *stream) {
    static const char name[] = "Content-length:";
    size_t length = 0;
    for (char line[128]; fgets(line, sizeof line, stream);) {
        if (!strncasecmp(line, name, strlen(name)))
            length = strtoul(line + strlen(name), NULL, 10);
        else if (length && !strcmp(line, "\r\n"))
            return length;
    }
    return 0;
}

Status video_parse(FILE *stream, double rate, FrameVisitor *visit, void *context, Error *error) {
    AUTO_BUFFER previous = {0};
    for (size_t index = 0, length; (length = read_header(stream)); index++) {
        AUTO_BUFFER jpeg = {0};
        if (length > MAX_JPEG_BYTES || !fread(buffer_extend(&jpeg, length), length, 1, stream))
            return error_set(error, STATUS_INVALID, "ffmpeg stopped within frame %zu", index);
        if (length == previous.size && !memcmp(jpeg.data, previous.data, length))
            continue;
        TRY(visit(context, buffer_bytes(&jpeg), llround((double)index * TIME_SECOND / rate),
                  error));
        buffer_clear(&previous);
        buffer_append(&previous, jpeg.data, length);
    }
    return previous.size ? STATUS_OK : error_set(error, STATUS_INVALID, "ffmpeg found no frames");
}

/* A file is named so that ffmpeg cannot take "cam:1.mp4" for a protocol. */
static Status name_input(const char *source, char **out, Error *error) {
    bool is_file = !access(source, F_OK);
    if (!is_file && strcmp(source, "-") != 0 && !strpbrk(source, ":%"))
        return error_set(error, STATUS_NOT_FOUND, "cannot read %s: %s", source, strerror(errno));
    *out = text_format("%s%s", is_file && *source != '/' ? "./" : "", source);
    return STATUS_OK;
}

static Status start_ffmpeg(char *input, Sampling sampling, int output, pid_t *child, Error *error) {
    /* Rounding up makes frame k the one that is showing at k / rate. A picture that starts a moment
     * after the sound is moved to 0. The filter's own start_time would do that, but also shift all
     * later frames whenever a change of size restarts it. */
    AUTO_FREE char *filters = text_format(
        "setpts='if(N+gte(T,1),PTS,0)',fps=%.17g:round=up,"
        "scale='min(iw,%d)':'min(ih,%d)':force_original_aspect_ratio=decrease,format=yuvj420p",
        sampling.rate, LONGEST_SIDE, LONGEST_SIDE);
    char *on_damage = sampling.skip_damage ? "-noxerror" : "-xerror";
    /* A fixed quality gives a repeated frame the same bytes. */
    /* clang-format off */
    char *arguments[] = {
        "ffmpeg", "-nostdin", "-loglevel", "error", on_damage, "-i", input,
        "-an", "-vf", filters, "-q:v", "2", "-qmin", "2", "-qmax", "2",
        "-flush_packets", "1", "-f", "mpjpeg", "pipe:1", NULL};
    /* clang-format on */
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    int failure = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return error_set(error, STATUS_UNSUPPORTED,
                         "%s is taken for a video, which needs the ffmpeg program: %s", input,
                         strerror(failure));
    return STATUS_OK;
}

Status video_read(const char *source, Sampling sampling, FrameVisitor *visit, void *context,
                  Error *error) {
    AUTO_FREE char *input = NULL;
    TRY(name_input(source, &input, error));
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return error_set(error, STATUS_INTERNAL, "cannot make a pipe: %s", strerror(errno));
    pid_t child = 0;
    Status status = start_ffmpeg(input, sampling, ends[1], &child, error);
    close(ends[1]);
    if (status) {
        close(ends[0]);
        return status;
    }
    FILE *stream = fdopen(ends[0], "rb");
    status = video_parse(stream, sampling.rate, visit, context, error);
    bool ended = feof(stream);
    if (!ended)
        kill(child, SIGKILL);
    fclose(stream);
    int outcome = 0;
    waitpid(child, &outcome, 0);
    if (ended && outcome)
        return error_set(
            error, STATUS_INVALID, "ffmpeg cannot read %s as a video%s", source,
            sampling.skip_damage ? "" : "; if it is damaged, --skip-unreadable takes what is left");
    return ended && status ? error_prefix(error, "%s", source) : status;
}

char *video_name(const char *source) {
    const char *last = basename(source);
    bool is_url = strstr(source, "://");
    if (is_url && strrchr(last, '@'))
        last = strrchr(last, '@') + 1;
    int length = (int)strcspn(last, is_url ? "?" : "");
    char *name = length ? text_format("%.*s", length, last) : text_copy("video");
    text_make_printable(name);
    return name;
}
