#include "service/intake.h"

#include "base/text.h"
#include "service/names.h"
#include "store/frames.h"

#include <inttypes.h>
#include <sodium.h>

#define DECODING_PATIENCE_SECONDS 120.0

Status labelled_frame_blame(const LabelledFrame *frames, size_t index, Error *error) {
    const char *name = frames[index].name;
    return name ? error_prefix(error, "frame %zu (%.150s)", index, name)
                : error_prefix(error, "frame %zu", index);
}

Status intake_check(const Intake *intake, Error *error) {
    const Teaching *teaching = intake->teaching;
    int64_t limit = intake->environment->service->config.max_batch_frames;
    if (!teaching->count)
        return error_set(error, STATUS_INVALID, "the batch has no frames; send at least one");
    if ((int64_t)teaching->count > limit)
        return error_set(error, STATUS_TOO_LARGE,
                         "the batch has %zu frames, and the limit is %" PRId64 "; split it",
                         teaching->count, limit);
    TRY(name_check("robot's name", teaching->robot, NAME_MAX_BYTES, error));
    TRY(name_check("sequence's name", teaching->sequence, NAME_MAX_BYTES, error));
    TRY(name_check("idempotency key", teaching->key, NAME_MAX_BYTES, error));
    for (size_t i = 0; i < teaching->count; i++)
        if (name_check_place(teaching->frames[i].place, error) ||
            name_check("name", teaching->frames[i].name, FRAME_NAME_MAX_BYTES, error))
            return labelled_frame_blame(teaching->frames, i, error);
    return STATUS_OK;
}

static Bytes content_of(const Frame *frame) {
    return frame->vector
               ? (Bytes){(const uint8_t *)frame->vector, frame->vector_length * sizeof(float)}
               : frame->picture.bytes;
}

static void append_labels(Buffer *labels, const LabelledFrame *labelled) {
    const Picture *picture = &labelled->frame.picture;
    const Pose *pose = &labelled->pose;
    int64_t integers[] = {labelled->time,  picture->encoding, picture->width,
                          picture->height, picture->stride,   content_of(&labelled->frame).size};
    buffer_append(labels, integers, sizeof integers);
    buffer_append_text(labels, labelled->place);
    buffer_append_text(labels, labelled->name);
    BUFFER_PUT(labels, bool, pose->known);
    if (pose->known)
        buffer_append(labels, (double[]){pose->x, pose->y, pose->theta}, 3 * sizeof(double));
}

void intake_fingerprint(Intake *intake) {
    const Teaching *teaching = intake->teaching;
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, FINGERPRINT_SIZE);
    AUTO_BUFFER labels = {0};
    buffer_append_text(&labels, teaching->robot);
    buffer_append_text(&labels, teaching->sequence);
    buffer_append_text(&labels, teaching->replace);
    for (size_t i = 0; i < teaching->count; i++)
        append_labels(&labels, &teaching->frames[i]);
    crypto_generichash_update(&state, labels.data, labels.size);
    for (size_t i = 0; i < teaching->count; i++) {
        Bytes content = content_of(&teaching->frames[i].frame);
        crypto_generichash_update(&state, content.data, content.size);
    }
    crypto_generichash_final(&state, intake->receipt.fingerprint, FINGERPRINT_SIZE);
}

/* Descriptions are held in memory until they are stored, so their number is bounded: at one
 * largest batch for an environment, and two for the server. */
static Status take_in_hand(Environment *environment, int64_t frames, Error *error) {
    Service *service = environment->service;
    int64_t limit = service->config.max_batch_frames;
    LOCK(&service->queue_lock);
    if (frames > 0 && environment->frames_in_hand + frames > limit)
        return error_set(error, STATUS_BUSY,
                         "%s is already taking in its share of frames; try again shortly",
                         environment->name);
    if (frames > 0 && service->frames_in_hand + frames > 2 * limit)
        return error_set(error, STATUS_UNAVAILABLE,
                         "the server is taking in all the frames that it can; try again shortly");
    environment->frames_in_hand += frames;
    service->frames_in_hand += frames;
    return STATUS_OK;
}

void intake_clear(Intake *intake) {
    if (!intake->descriptions)
        return;
    for (size_t i = 0; i < intake->teaching->count; i++)
        description_clear(&intake->descriptions[i]);
    free(TAKE(intake->descriptions));
    take_in_hand(intake->environment, -(int64_t)intake->teaching->count, &(Error){0});
}

typedef struct {
    Intake *intake;
    bool thumbnails;
    Timings *timings; /* one for each worker */
} Describing;

static Status describe_one(void *context, size_t index, int worker, Error *error) {
    const Describing *work = context;
    const Intake *intake = work->intake;
    Service *service = intake->environment->service;
    if (service->stopping)
        return environment_check_writable(intake->environment, error);
    AUTO_CLAIM claim = {&service->decoding, .patience = DECODING_PATIENCE_SECONDS};
    Frame frame = intake->teaching->frames[index].frame;
    frame.picture.claim = &claim;
    if (recipe_describe(intake->environment->recipe, service->describers[worker], &frame,
                        work->thumbnails, &intake->descriptions[index], &work->timings[worker],
                        error))
        return labelled_frame_blame(intake->teaching->frames, index, error);
    return STATUS_OK;
}

Status intake_describe(Intake *intake, Timings *timings, Error *error) {
    Service *service = intake->environment->service;
    size_t count = intake->teaching->count;
    TRY(take_in_hand(intake->environment, count, error));
    intake->descriptions = NEW(Description, count);
    AUTO_FREE Timings *parts = NEW(Timings, pool_size(service->pool));
    Describing work = {intake, environment_options(intake->environment).thumbnails, parts};
    TRY(pool_run(service->pool, count, describe_one, &work, error));
    ServiceCounts counts = {.frames_received = count};
    for (int i = 0; i < pool_size(service->pool); i++)
        timings_add(&counts.teaching, &parts[i]);
    service_add_counts(service, &counts);
    if (timings)
        timings_add(timings, &counts.teaching);
    return STATUS_OK;
}

/* The first vector that is taught sets the length of all. */
static Status check_dimension(Environment *environment, Bytes descriptor, int64_t *dimension,
                              Error *error) {
    int64_t length = recipe_dimension(environment->recipe, descriptor);
    if (length == *dimension)
        return STATUS_OK;
    if (*dimension)
        return error_set(error, STATUS_UNPROCESSABLE,
                         "its vector has %" PRId64 " numbers, but those of %s have %" PRId64
                         "; another length needs another environment",
                         length, environment->name, *dimension);
    *dimension = length;
    return store_set_dimension(environment->store, length, error);
}

static Status store_frame(const Intake *intake, size_t index, Provenance provenance, Error *error) {
    const LabelledFrame *labelled = &intake->teaching->frames[index];
    const Description *description = &intake->descriptions[index];
    AUTO_FREE char *place = text_trim(labelled->place);
    provenance.name = labelled->name;
    provenance.pose = labelled->pose;
    if (labelled->time != TIME_NONE)
        provenance.time = labelled->time;
    bool pictured = intake->environment->options.thumbnails;
    return frames_add(intake->environment->store,
                      &(StoredFrame){provenance, place, buffer_bytes(&description->descriptor)},
                      pictured ? buffer_bytes(&description->thumbnail) : (Bytes){0}, error);
}

Status intake_store(Intake *intake, int64_t batch, Error *error) {
    Environment *environment = intake->environment;
    const Teaching *teaching = intake->teaching;
    int64_t dimension = environment->standing.dimension;
    Provenance provenance = {.batch = batch,
                             .robot = teaching->robot,
                             .sequence = teaching->sequence,
                             .time = time_now()};
    TRY(frames_take_ids(environment->store, teaching->count, &provenance.id, error));
    double last_pause = 0;
    intake->receipt.batch = batch;
    intake->receipt.frame = batch ? 0 : provenance.id;
    for (size_t i = 0; i < teaching->count; i++, provenance.id++) {
        const Description *description = &intake->descriptions[i];
        if (description->blank)
            continue;
        if (check_dimension(environment, buffer_bytes(&description->descriptor), &dimension, error))
            return labelled_frame_blame(teaching->frames, i, error);
        TRY(store_frame(intake, i, provenance, error));
        pool_give_way(environment->service->pool, &last_pause);
    }
    return intake->receipt.key ? store_add_receipt(environment->store, &intake->receipt, error)
                               : STATUS_OK;
}
