/* Teaching. Each source is cut into interleaved batches, so that every batch has every place. */
#include "ask.h"
#include "output.h"
#include "parcel.h"
#include "views.h"

#include <string.h>

typedef struct {
    Invocation *invocation;
    Frames *frames;
    json_t *batches; /* the server's record of each that was sent */
    size_t planned, frames_sent;
    bool sifted; /* the server has said which frames it cannot read */
} Teaching;

static bool all_fit(Frames *frames, size_t first, size_t end, size_t batches) {
    for (size_t i = 0; i < batches; i++) {
        AUTO_PARCEL parcel = parcel_pick(frames, first + i, end, batches);
        if (!parcel_fits(&parcel))
            return false;
    }
    return true;
}

static Status send_batch(Teaching *teaching, const Parcel *parcel, Error *error) {
    Invocation *invocation = teaching->invocation;
    /* Only the first batch replaces, or each would forget the one before. */
    OptionSet replace = json_array_size(teaching->batches) ? 0 : WITH(REPLACE);
    AUTO(json_t) *query = invocation_members(invocation, WITH(ROBOT) | WITH(SEQUENCE) | replace);
    const char *sequence = teaching->frames->sequences[parcel->frames[0]->source];
    if (sequence && !invocation->typed[OPTION_SEQUENCE])
        json_object_set_new(query, "sequence", json_string(sequence));
    Call call = invocation_call(invocation, "POST", ENVIRONMENT "/batches");
    call.query = query;
    call.keyed = true;
    json_t *batch;
    TRY(parcel_send(parcel, teaching->frames, true, invocation->client, call, &batch, error));
    json_array_append_new(teaching->batches, batch);
    teaching->frames_sent += parcel->count;
    if (!strcmp(member_text(batch, "state"), "failed"))
        return error_set(error, STATUS_INTERNAL, "the server could not learn batch %lld",
                         member_integer(batch, "id"));
    return STATUS_OK;
}

/* Only the server can tell which frames it reads, and a refused batch names just one. Predicting
 * finds them all, and teaches nothing. */
static Status sift(Teaching *teaching, Error *error) {
    AUTO(json_t) *predictions = NULL;
    teaching->sifted = true;
    TRY(ask_all(teaching->invocation, teaching->frames, NULL, &predictions, error));
    return frames_check(teaching->frames, teaching->invocation, error);
}

static Status teach_batch(Teaching *teaching, size_t first, size_t end, size_t step, Error *error) {
    AUTO_PARCEL parcel = parcel_pick(teaching->frames, first, end, step);
    teaching->planned += parcel.count > 0;
    if (!parcel.count || teaching->invocation->typed[OPTION_DRY_RUN])
        return STATUS_OK;
    output_progress("teaching", teaching->frames_sent, teaching->frames->count);
    Status status = send_batch(teaching, &parcel, error);
    if (ask_blames_frame(status) && !teaching->sifted) {
        TRY(sift(teaching, error));
        return teach_batch(teaching, first, end, step, error);
    }
    if (status == STATUS_TOO_LARGE)
        output_note("--batches cuts a source into smaller batches");
    return status;
}

static Status teach_sources(Teaching *teaching, Error *error) {
    Frames *frames = teaching->frames;
    double asked = invocation_number(teaching->invocation, OPTION_BATCHES, 1);
    for (size_t first = 0, end = 0; first < frames->count; first = end) {
        while (end < frames->count && frames->frames[end].source == frames->frames[first].source)
            end++;
        size_t batches = asked < (double)(end - first) ? (size_t)asked : end - first;
        while (!all_fit(frames, first, end, batches))
            batches++;
        for (size_t i = 0; i < batches; i++)
            TRY(teach_batch(teaching, first + i, end, batches, error));
    }
    output_progress("teaching", frames->count, frames->count);
    return STATUS_OK;
}

static json_t *count_places(const Frames *frames) {
    AUTO(json_t) *places = json_object();
    for (const Frame *frame = frames->frames; frame < frames->frames + frames->count; frame++) {
        if (frame->unreadable)
            continue;
        json_t *place = places_entry(places, frame->sample.place);
        member_add(place, "frames", 1);
        if (!json_object_get(place, "first"))
            json_object_set_new(place, "first", json_string(frame->sample.name));
        json_object_set_new(place, "last", json_string(frame->sample.name));
    }
    return places_list(places);
}

Status run_teach(Invocation *invocation, json_t **result, Error *error) {
    bool dry_run = invocation->typed[OPTION_DRY_RUN];
    /* A wrong name or token is reported before a long video is decoded. */
    if (!dry_run)
        TRY(client_call(invocation->client, invocation_call(invocation, "GET", ENVIRONMENT), NULL,
                        error));
    AUTO(Frames) *frames = NULL;
    TRY(frames_gather(invocation, true, &frames, error));
    AUTO(json_t) *batches = json_array();
    Teaching teaching = {.invocation = invocation, .frames = frames, .batches = batches};
    if (!dry_run && frames_check(frames, invocation, error))
        return sift(&teaching, error);
    Status status = teach_sources(&teaching, error);
    if (dry_run)
        *result = json_pack("{s:b, s:I, s:I, s:o}", "dry_run", true, "frames",
                            (json_int_t)(frames->count - frames->unreadable), "batches",
                            (json_int_t)teaching.planned, "places", count_places(frames));
    else if (json_array_size(batches))
        *result =
            json_pack("{s:I, s:O}", "frames", (json_int_t)teaching.frames_sent, "items", batches);
    else
        return status;
    member_add(*result, "unlabelled", (long long)frames->unlabelled);
    json_object_set_new(*result, "unreadable", frames_list_unreadable(frames));
    if (status)
        return error_prefix(error, "stopped after %zu of %zu frames", teaching.frames_sent,
                            frames->count);
    return frames_check(frames, invocation, error);
}

void view_teaching(json_t *teaching) {
    static const Field places[] = {{"name", "place", NULL},
                                   {"frames", NULL, NULL},
                                   {"first", NULL, NULL},
                                   {"last", NULL, NULL},
                                   {0}};
    json_t *batches = json_object_get(teaching, "items");
    long long count =
        batches ? (long long)json_array_size(batches) : member_integer(teaching, "batches");
    if (batches)
        view_history(teaching);
    else
        output_table(json_object_get(teaching, "places"), places, NULL);
    output_line("%s %lld frame%s in %lld batch%s.", batches ? "Sent" : "Would send",
                PLURAL(member_integer(teaching, "frames")), count, count == 1 ? "" : "es");
    if (member_integer(teaching, "unlabelled"))
        output_line("Left out %lld frame%s with no label, or at a doorway.",
                    PLURAL(member_integer(teaching, "unlabelled")));
    if (json_array_size(json_object_get(teaching, "unreadable")))
        output_line("Left out %lld unreadable file%s.",
                    PLURAL(json_array_size(json_object_get(teaching, "unreadable"))));
    for (size_t i = 0; i < json_array_size(batches); i++)
        view_warnings(json_array_get(batches, i));
}
