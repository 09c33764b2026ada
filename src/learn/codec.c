/* A model as one stored record: settings, kernel, places, members, then the machines. */
#include "base/ids.h"
#include "learn/state.h"

#include <math.h>

enum {
    FORMAT = 1
};

/* By name, so that a later release can add to them. */
static void put_settings(Buffer *out, const LearnSettings *settings) {
    for (const Setting *row = learn_settings; row->name; row++) {
        AUTO_FREE char *value = setting_format(row, settings);
        buffer_append_text(out, row->name);
        buffer_append_text(out, value);
    }
    buffer_append_text(out, NULL);
}

static void get_settings(Reader *reader, LearnSettings *out) {
    settings_reset(learn_settings, out);
    for (const char *name; (name = reader_text(reader));) {
        const Setting *row = settings_find(learn_settings, name);
        const char *value = reader_text(reader);
        Error error;
        if (!row || !value || setting_parse(row, out, value, &error))
            reader->failed = true;
    }
}

static size_t weight_count(const Model *model, size_t rows) {
    return rows * kernel_blends(model->cues) * model->place_count;
}

void model_encode(const Model *model, Buffer *out) {
    const Kernel *kernel = &model->kernel;
    size_t cue_bytes = model->cues.count * sizeof(float);
    BUFFER_PUT(out, uint8_t, FORMAT);
    BUFFER_PUT(out, uint8_t, model->cues.count);
    put_settings(out, &model->view.settings);
    BUFFER_PUT(out, int64_t, model->frames_taught);
    BUFFER_PUT(out, float, model->impostor);
    BUFFER_PUT(out, int64_t, kernel->fitted_frames);
    BUFFER_PUT(out, int64_t, kernel->fitted_places);
    buffer_append(out, kernel->spread, cue_bytes);
    buffer_append(out, kernel->gamma, cue_bytes);
    for (int blend = 0; blend < kernel_blends(model->cues); blend++)
        buffer_append(out, kernel->blend[blend], cue_bytes);

    BUFFER_PUT(out, uint32_t, model->place_count);
    for (size_t place = 0; place < model->place_count; place++) {
        buffer_append_text(out, model->places[place].name);
        BUFFER_PUT(out, int64_t, model->places[place].frames_taught);
    }
    BUFFER_PUT(out, uint32_t, model->member_count);
    for (size_t i = 0; i < model->member_count; i++) {
        const Member *member = &model->members[i];
        BUFFER_PUT(out, FrameId, member->id);
        BUFFER_PUT(out, uint32_t, member->robot);
        BUFFER_PUT(out, float, member->age);
        BUFFER_PUT(out, uint16_t, member->place);
        BUFFER_PUT(out, uint8_t, member->role);
        BUFFER_PUT(out, uint8_t, member->doubt);
    }
    buffer_append(out, model->adjoins, model->place_count * model->place_count);
    buffer_append(out, model->biases, weight_count(model, model->place_count) * sizeof(float));
    buffer_append(out, model->weights, weight_count(model, model->member_count) * sizeof(float));
}

/* Bounds that no learned value comes near, and within which no sum can overflow. */
#define LARGEST 1e15F

static void get_floats(Reader *reader, float *out, size_t count, float least, float most) {
    reader_copy(reader, out, count * sizeof *out);
    for (size_t i = 0; i < count; i++)
        reader->failed |= !(out[i] >= least && out[i] <= most);
}

static int64_t get_total(Reader *reader) {
    int64_t total = READER_GET(reader, int64_t);
    reader->failed |= total < 0 || total > (int64_t)LARGEST;
    return total;
}

static void get_kernel(Reader *reader, Model *model) {
    Kernel *kernel = &model->kernel;
    kernel->fitted_frames = get_total(reader);
    kernel->fitted_places = get_total(reader);
    get_floats(reader, kernel->spread, model->cues.count, 0, LARGEST);
    get_floats(reader, kernel->gamma, model->cues.count, 0, LARGEST);
    for (int blend = 0; blend < kernel_blends(model->cues); blend++)
        get_floats(reader, kernel->blend[blend], model->cues.count, 0, 1);
}

static void get_members(Reader *reader, Model *model, size_t count) {
    AUTO_FREE FrameId *ids = NEW(FrameId, count);
    bool has_vector[MODEL_MAX_PLACES] = {0};
    for (size_t i = 0; i < count && !reader->failed; i++) {
        Member *member = &model->members[model->member_count++];
        ids[i] = member->id = READER_GET(reader, FrameId);
        member->robot = READER_GET(reader, uint32_t);
        get_floats(reader, &member->age, 1, 0, LARGEST);
        member->place = READER_GET(reader, uint16_t);
        member->role = READER_GET(reader, uint8_t);
        member->doubt = READER_GET(reader, uint8_t);
        if (member->place >= model->place_count || member->role >= MEMBER_DROPPED)
            reader->failed = true;
        else
            has_vector[member->place] |= member->role == MEMBER_VECTOR;
    }
    qsort(ids, count, sizeof *ids, ids_compare);
    for (size_t i = 1; i < count; i++)
        reader->failed |= ids[i] == ids[i - 1];
    for (size_t place = 0; place < model->place_count; place++)
        reader->failed |= !has_vector[place];
}

/* Reads as far as the count of members, and gives a draft with room for them, or NULL. */
static Model *get_draft(Reader *reader, Cues cues, size_t *members) {
    LearnSettings settings;
    reader->failed |= READER_GET(reader, uint8_t) != FORMAT;
    reader->failed |= READER_GET(reader, uint8_t) != cues.count;
    get_settings(reader, &settings);
    AUTO(Model) *empty = model_create(cues, &settings);
    empty->frames_taught = get_total(reader);
    get_floats(reader, &empty->impostor, 1, 0, 2);
    get_kernel(reader, empty);

    const char *names[MODEL_MAX_PLACES] = {0};
    int64_t taught[MODEL_MAX_PLACES] = {0};
    size_t places = READER_GET(reader, uint32_t);
    reader->failed |= places > MODEL_MAX_PLACES;
    for (size_t place = 0; place < places && !reader->failed; place++) {
        names[place] = reader_text(reader);
        taught[place] = get_total(reader);
    }
    *members = READER_GET(reader, uint32_t);
    if (reader->failed || *members > reader->rest.size / ((places + 1) * sizeof(float)))
        return NULL;

    AUTO(Model) *draft = NULL;
    int indices[MODEL_MAX_PLACES];
    Error error;
    if (model_draft(empty, *members, names, places, indices, &draft, &error) ||
        draft->place_count != places)
        return NULL;
    for (size_t place = 0; place < places; place++)
        draft->places[place].frames_taught = taught[place];
    return TAKE(draft);
}

Status model_decode(Bytes bytes, Cues cues, Model **out, Error *error) {
    Reader reader = {.rest = bytes};
    size_t members;
    AUTO(Model) *model = get_draft(&reader, cues, &members);
    if (model) {
        get_members(&reader, model, members);
        reader_copy(&reader, model->adjoins, model->place_count * model->place_count);
        get_floats(&reader, model->biases, weight_count(model, model->place_count), -LARGEST,
                   LARGEST);
        get_floats(&reader, model->weights, weight_count(model, members), -LARGEST, LARGEST);
    }
    if (!model || reader.failed || reader.rest.size)
        return error_set(error, STATUS_INVALID, "a stored model is damaged");
    model_seal(model);
    *out = TAKE(model);
    return STATUS_OK;
}
