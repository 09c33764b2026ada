#include "service/review.h"

#include "base/text.h"
#include "service/history.h"
#include "service/inbox.h"
#include "service/names.h"
#include "service/queue.h"
#include "service/snapshot.h"
#include "service/tallies.h"
#include "store/frames.h"

Status review_list(Environment *environment, Page page, Arena *arena, Provenance **out,
                   size_t *count, Error *error) {
    inbox_deliver(environment, error); /* a disk that cannot be written can still be read */
    USE_STORE(environment, error);
    return frames_list_review(store, page, arena, out, count, error);
}

typedef struct {
    const Move *labels;
    size_t count;
    bool thumbnails;
} Labelling;

static Status fill_batch(void *context, Database *store, const Batch *batch, Error *error) {
    const Labelling *labelling = context;
    for (size_t i = 0; i < labelling->count; i++) {
        AUTO_FREE char *place = text_trim(labelling->labels[i].place);
        TRY(frames_put_review_in_batch(store, labelling->labels[i].frame, place, batch->id,
                                       labelling->thumbnails, error));
    }
    return labelling->thumbnails ? STATUS_OK : store_note_erasure(store, error);
}

static Status submit(Environment *environment, const Move *labels, size_t count, Batch *batch,
                     Arena *arena, Job **job, Error *error) {
    USE_STORE(environment, error);
    Tallies tallies = {.model = environment->snapshot->model, .arena = arena};
    for (size_t i = 0; i < count; i++) {
        TRY(name_check_place(labels[i].place, error));
        TRY(tallies_add(&tallies, labels[i].place, 1, error));
    }
    tallies_finish(&tallies, batch);
    TRY(queue_admit(environment, batch->robot, count, error));
    Labelling labelling = {labels, count, environment->options.thumbnails};
    return queue_submit(
        environment, &(Submission){batch, &CHANGE_NONE, false, fill_batch, &labelling}, job, error);
}

Status review_teach(Environment *environment, const Move *labels, size_t count, const char *robot,
                    Arena *arena, Batch *out, Error *error) {
    if (!count)
        return error_set(error, STATUS_INVALID, "no frames are given; label at least one");
    TRY(name_check("robot's name", robot, NAME_MAX_BYTES, error));
    Batch batch = {.kind = KIND_TEACH, .robot = robot, .sequence = "review"};
    AUTO(Job) *job = NULL;
    TRY(submit(environment, labels, count, &batch, arena, &job, error));
    TRY(queue_wait(environment, job, NULL, error));
    return history_batch(environment, batch.id, arena, out, error);
}

Status review_discard(Environment *environment, FrameId id, Error *error) {
    USE_STORE(environment, error);
    TRY(environment_check_writable(environment, error));
    environment->written_at = clock_seconds();
    return frames_discard_review(store, id, error);
}
