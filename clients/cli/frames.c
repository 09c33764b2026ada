#include "frames.h"

#include "base/text.h"
#include "dataset/labels.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output.h"
#include "video.h"

typedef struct {
    Frames *frames;
    bool labelled;
    const char *place;
    Ranges *ranges;
    Track *track;
    Rooms *rooms;
    Time start; /* 0 if it is not known */
    Sampling sampling;
} Gatherer;

static void gatherer_clear(Gatherer *gatherer) {
    ranges_free(gatherer->ranges);
    track_free(gatherer->track);
    rooms_free(gatherer->rooms);
}

static Status read_labels(Invocation *invocation, Gatherer *gatherer, Error *error) {
    const char *const *typed = invocation->typed;
    if (!!typed[OPTION_PLACE] + !!typed[OPTION_RANGES] + !!typed[OPTION_ROOMS] > 1)
        return invocation_misuse(invocation, error,
                                 "give only one of --place, --ranges and --rooms");
    gatherer->place = typed[OPTION_PLACE];
    if (typed[OPTION_START])
        TRY(time_parse(typed[OPTION_START], &gatherer->start, error));
    if (typed[OPTION_RANGES])
        TRY(ranges_read(typed[OPTION_RANGES], gatherer->start, &gatherer->ranges, error));
    if (typed[OPTION_POSES])
        TRY(track_read(typed[OPTION_POSES], gatherer->start, &gatherer->track, error));
    if (typed[OPTION_ROOMS])
        TRY(rooms_read(typed[OPTION_ROOMS], &gatherer->rooms, error));
    return STATUS_OK;
}

static bool gives_labels(const Gatherer *gatherer) {
    return gatherer->place || gatherer->ranges || gatherer->rooms;
}

/* Adds a copy of the sample as the options label it, or gives NULL if they leave it out. */
static Frame *add_frame(Gatherer *gatherer, Sample sample) {
    Frames *frames = gatherer->frames;
    if (gatherer->track)
        sample.pose = track_pose(gatherer->track, sample.time);
    const char *place = gatherer->place ?: sample.place;
    if (gatherer->ranges)
        place = ranges_place(gatherer->ranges, sample.time);
    if (gatherer->rooms)
        place = sample.pose.known
                    ? rooms_place(gatherer->rooms, (Point){sample.pose.x, sample.pose.y})
                    : NULL;
    if (gatherer->labelled && !place) {
        frames->unlabelled++;
        return NULL;
    }
    sample.path = text_copy(sample.path);
    sample.name = text_copy(sample.name);
    sample.place = text_copy(place);
    Frame *frame = APPEND(frames->frames, frames->count);
    *frame = (Frame){.sample = sample, .source = frames->sequence_count - 1, .spooled = -1};
    return frame;
}

static void measure_file(Frames *frames, Frame *frame) {
    struct stat file;
    if (stat(frame->sample.path, &file) || access(frame->sample.path, R_OK))
        frames_mark_unreadable(frames, frame, strerror(errno));
    else if (!S_ISREG(file.st_mode) || !file.st_size)
        frames_mark_unreadable(frames, frame, file.st_size ? "it is not a file" : "it is empty");
    else
        frame->size = file.st_size;
}

/* Elsewhere --place chooses, so someone who means that must not have every frame relabelled. */
static Status check_place(const Dataset *dataset, const char *path, const char *place,
                          Error *error) {
    AUTO(json_t) *places = json_object();
    for (size_t i = 0; i < dataset->count; i++)
        if (dataset->samples[i].place)
            places_entry(places, dataset->samples[i].place);
    AUTO_FREE char *folded = text_fold(place);
    if (json_object_size(places) < 2 || !json_object_get(places, folded))
        return STATUS_OK;
    return error_set(error, STATUS_INVALID,
                     "%s has other places beside \"%s\", and --place would label them all so; "
                     "leave it out, or give only that place's pictures",
                     path, place);
}

static Status add_dataset(Gatherer *gatherer, const char *path, Error *error) {
    AUTO(Dataset) *dataset = NULL;
    if (gatherer->labelled && !gives_labels(gatherer))
        TRY(dataset_read(path, &dataset, error));
    else
        TRY(dataset_read_unlabelled(path, &dataset, error));
    if (gatherer->place)
        TRY(check_place(dataset, path, gatherer->place, error));
    Frames *frames = gatherer->frames;
    bool lone = dataset->count == 1 && !strcmp(dataset->samples->path, path);
    if (!lone || !frames->sequence_count || frames->sequences[frames->sequence_count - 1])
        *APPEND(frames->sequences, frames->sequence_count) = lone ? NULL : text_copy(dataset->name);
    for (size_t i = 0; i < dataset->count; i++) {
        Sample sample = dataset->samples[i];
        sample.time = labels_anchor(sample.time, gatherer->start);
        Frame *frame = add_frame(gatherer, sample);
        if (frame)
            measure_file(frames, frame);
    }
    return STATUS_OK;
}

static Status refuse_spooling(Error *error) {
    return error_set(error, STATUS_NO_SPACE,
                     "cannot keep the video's frames in a temporary file: %s", strerror(errno));
}

static Status add_video_frame(void *context, Bytes jpeg, Time offset, Error *error) {
    Gatherer *gatherer = context;
    Frames *frames = gatherer->frames;
    AUTO_FREE char *name = text_format("%s@%.3f", frames->sequences[frames->sequence_count - 1],
                                       (double)offset / TIME_SECOND);
    Frame *frame =
        add_frame(gatherer, (Sample){.path = name, .name = name, .time = gatherer->start + offset});
    if (!frame)
        return STATUS_OK;
    if (!gatherer->start)
        frame->sample.time = TIME_NONE;
    frame->size = jpeg.size;
    frame->spooled = ftello(frames->spool);
    if (!fwrite(jpeg.data, jpeg.size, 1, frames->spool) || fflush(frames->spool))
        return refuse_spooling(error);
    return STATUS_OK;
}

static Status add_video(Gatherer *gatherer, const char *source, Error *error) {
    Frames *frames = gatherer->frames;
    if (gatherer->labelled && !gives_labels(gatherer) && !access(source, F_OK))
        return error_set(error, STATUS_INVALID,
                         "%s is taken for a video, which needs --place, --ranges, or --poses with "
                         "--rooms; a manifest's name must end in .csv",
                         source);
    if (!frames->spool && !(frames->spool = tmpfile()))
        return refuse_spooling(error);
    char *name = video_name(source);
    *APPEND(frames->sequences, frames->sequence_count) = name;
    return video_read(source, gatherer->sampling, add_video_frame, gatherer, error);
}

/* Tables that fit no frame at all are on another clock, or of another recording. */
static Status check_coverage(const Gatherer *gatherer, Error *error) {
    const Frames *frames = gatherer->frames;
    bool located = false;
    for (size_t i = 0; i < frames->count; i++)
        located |= frames->frames[i].sample.pose.known;
    if (frames->count && (located || !gatherer->track))
        return STATUS_OK;
    return error_set(error, STATUS_INVALID,
                     "none of the %zu frames gets a %s; --ranges and --poses need frames with "
                     "times, --rooms needs poses, and a video needs --start if those times are by "
                     "the clock",
                     frames->count + frames->unlabelled, frames->count ? "pose" : "label");
}

Status frames_gather(Invocation *invocation, bool labelled, Frames **out, Error *error) {
    AUTO(Frames) *frames = NEW(Frames, 1);
    __attribute__((cleanup(gatherer_clear))) Gatherer gatherer = {
        .frames = frames,
        .labelled = labelled,
        .sampling = {invocation_number(invocation, OPTION_RATE, VIDEO_DEFAULT_RATE),
                     invocation->typed[OPTION_SKIP_UNREADABLE]}};
    TRY(read_labels(invocation, &gatherer, error));
    for (size_t i = 1; i < invocation->operand_count; i++) {
        const char *source = invocation->operands[i];
        bool is_dataset = dataset_is_at(source);
        if (!is_dataset && invocation->operand_count > 2 &&
            (gatherer.start || gatherer.ranges || gatherer.track))
            return invocation_misuse(invocation, error,
                                     "--start, --ranges and --poses fit one video; give it alone");
        TRY((is_dataset ? add_dataset : add_video)(&gatherer, source, error));
    }
    TRY(check_coverage(&gatherer, error));
    *out = TAKE(frames);
    return STATUS_OK;
}

void frames_free(Frames *frames) {
    for (size_t i = 0; i < frames->count; i++)
        sample_clear(&frames->frames[i].sample);
    for (size_t i = 0; i < frames->sequence_count; i++)
        free(frames->sequences[i]);
    if (frames->spool)
        fclose(frames->spool);
    free(frames->frames);
    free(frames->sequences);
    free(frames);
}

Status frames_append_bytes(const Frames *frames, const Frame *frame, Buffer *out, Error *error) {
    if (frame->spooled < 0)
        return buffer_append_file(out, frame->sample.path, frame->size, error);
    ssize_t got =
        pread(fileno(frames->spool), buffer_extend(out, frame->size), frame->size, frame->spooled);
    return got == (ssize_t)frame->size ? STATUS_OK : refuse_spooling(error);
}

void frames_mark_unreadable(Frames *frames, Frame *frame, const char *cause) {
    output_note("%s: %s", frame->sample.path, cause);
    frame->unreadable = true;
    frames->unreadable++;
}

Status frames_check(const Frames *frames, const Invocation *invocation, Error *error) {
    if (frames->unreadable == frames->count)
        return error_set(error, STATUS_INVALID, "no frame can be read");
    if (frames->unreadable && !invocation->typed[OPTION_SKIP_UNREADABLE])
        return error_set(error, STATUS_INVALID,
                         "%lld file%s cannot be read; --skip-unreadable goes on without them",
                         PLURAL(frames->unreadable));
    return STATUS_OK;
}

json_t *frame_path(const Frame *frame) {
    AUTO_FREE char *printable = text_copy(frame->sample.path);
    text_make_printable(printable);
    return json_string(frame->sample.path) ?: json_string(printable);
}

json_t *frames_list_unreadable(const Frames *frames) {
    json_t *paths = json_array();
    for (size_t i = 0; i < frames->count; i++)
        if (frames->frames[i].unreadable)
            json_array_append_new(paths, frame_path(&frames->frames[i]));
    return paths;
}

json_t *places_entry(json_t *places, const char *name) {
    AUTO_FREE char *folded = text_fold(name);
    if (!json_object_get(places, folded))
        json_object_set_new(places, folded, json_pack("{s:s}", "name", name));
    return json_object_get(places, folded);
}

json_t *places_list(json_t *places) {
    json_t *list = json_array(), *entry;
    const char *key;
    json_object_foreach(places, key, entry) {
        json_array_append(list, entry);
    }
    return list;
}
