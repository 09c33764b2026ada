/* Each record is described once, by a function that writes or reads its fields in order. */
#include "store/change.h"

#include <math.h>

/* Writes to `out` if that is set, and otherwise reads. */
typedef struct {
    Buffer *out;
    Reader reader;
    Arena *arena;
} Codec;

static void code_bytes(Codec *codec, void *field, size_t size) {
    if (codec->out)
        buffer_append(codec->out, field, size);
    else
        reader_copy(&codec->reader, field, size);
}

static void code_integer(Codec *codec, int64_t *field) {
    code_bytes(codec, field, sizeof *field);
}

static void code_number(Codec *codec, double *field) {
    code_bytes(codec, field, sizeof *field);
    codec->reader.failed |= !isfinite(*field);
}

static void code_text(Codec *codec, const char **field, bool optional) {
    if (codec->out)
        buffer_append_text(codec->out, *field);
    else
        *field = arena_text(codec->arena, reader_text(&codec->reader));
    codec->reader.failed |= !*field && !optional;
}

/* Codes the length of an array, and gives the array, whose items the caller then codes. */
static void *code_array(Codec *codec, const void *items, size_t *count, size_t size) {
    uint32_t length = *count;
    code_bytes(codec, &length, sizeof length);
    if (codec->out)
        return (void *)items;
    codec->reader.failed |= length > codec->reader.rest.size / sizeof(int64_t);
    *count = codec->reader.failed ? 0 : length;
    return *count ? arena_adopt(codec->arena, memory_allocate(*count, size)) : NULL;
}

#define CODE_ARRAY(codec, items, count) \
    ((items) = code_array(codec, items, &(count), sizeof *(items)))

static Status finish_reading(const Codec *codec, Error *error) {
    if (codec->reader.failed || codec->reader.rest.size)
        return error_set(error, STATUS_INTERNAL, "a batch's record is damaged");
    return STATUS_OK;
}

static void code_match(Codec *codec, Match *match) {
    FrameId *ids = (FrameId *)CODE_ARRAY(codec, match->ids, match->id_count);
    for (size_t i = 0; i < match->id_count; i++)
        code_integer(codec, &ids[i]);
    code_text(codec, &match->place, true);
    code_text(codec, &match->robot, true);
    code_integer(codec, &match->batch);
    code_integer(codec, &match->since);
    code_integer(codec, &match->until);
    Point *corners = (Point *)CODE_ARRAY(codec, match->polygon, match->corner_count);
    for (size_t i = 0; i < match->corner_count; i++) {
        code_number(codec, &corners[i].x);
        code_number(codec, &corners[i].y);
    }
}

static void code_change(Codec *codec, Change *change) {
    code_text(codec, &change->from, true);
    code_text(codec, &change->to, true);
    code_match(codec, &change->match);
    Assignment *settings = (Assignment *)CODE_ARRAY(codec, change->settings, change->setting_count);
    for (size_t i = 0; i < change->setting_count; i++) {
        code_text(codec, &settings[i].name, false);
        code_text(codec, &settings[i].value, false);
    }
    code_integer(codec, &change->target);
}

void change_encode(const Change *change, Buffer *out) {
    Change copy = *change;
    code_change(&(Codec){.out = out}, &copy);
}

Status change_decode(Bytes bytes, Arena *arena, Change *out, Error *error) {
    Codec codec = {.reader = {.rest = bytes}, .arena = arena};
    *out = CHANGE_NONE;
    code_change(&codec, out);
    return finish_reading(&codec, error);
}

static void code_notes(Codec *codec, FrameNote **notes, size_t *count) {
    FrameNote *note = CODE_ARRAY(codec, *notes, *count);
    for (size_t i = 0; i < *count; i++, note++) {
        code_integer(codec, &note->index);
        code_text(codec, &note->name, true);
        code_text(codec, &note->place, false);
    }
}

static void code_report(Codec *codec, Batch *batch) {
    int64_t replayed = batch->replayed;
    code_integer(codec, &replayed);
    batch->replayed = replayed;
    code_integer(codec, &batch->contradictions);
    code_integer(codec, &batch->gained);
    code_integer(codec, &batch->lost);
    code_integer(codec, &batch->support_vectors);
    code_integer(codec, &batch->frames_taught);
    code_number(codec, &batch->novelty);
    code_number(codec, &batch->seconds);

    PlaceTally *place = CODE_ARRAY(codec, batch->places, batch->place_count);
    for (size_t i = 0; i < batch->place_count; i++, place++) {
        code_text(codec, &place->name, false);
        code_integer(codec, &place->frames);
        code_integer(codec, &place->right);
    }
    ConfusionTally *confusion = CODE_ARRAY(codec, batch->confusions, batch->confusion_count);
    for (size_t i = 0; i < batch->confusion_count; i++, confusion++) {
        code_text(codec, &confusion->taught, false);
        code_text(codec, &confusion->guessed, false);
        code_integer(codec, &confusion->count);
    }
    code_notes(codec, &batch->blank, &batch->blank_count);
    code_notes(codec, &batch->set_aside, &batch->set_aside_count);
}

void report_encode(const Batch *batch, Buffer *out) {
    Batch copy = *batch;
    code_report(&(Codec){.out = out}, &copy);
}

Status report_decode(Bytes bytes, Arena *arena, Batch *batch, Error *error) {
    Codec codec = {.reader = {.rest = bytes}, .arena = arena};
    code_report(&codec, batch);
    return finish_reading(&codec, error);
}
