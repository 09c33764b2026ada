/* A model's life: drafted from its parent, sealed, shared and released. */
#include "learn/state.h"

#include "base/ids.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

Model *model_create(Cues cues, const LearnSettings *settings) {
    Model *model = NEW(Model, 1);
    model->references = 1;
    model->cues = cues;
    model->view.settings = *settings;
    return model;
}

Model *model_retain(Model *model) {
    atomic_fetch_add(&model->references, 1);
    return model;
}

static void free_place(Model *model, size_t place) {
    free((char *)model->places[place].name);
    free(model->keys[place]);
}

void model_release(Model *model) {
    if (!model || atomic_fetch_sub(&model->references, 1) > 1)
        return;
    for (size_t place = 0; place < model->place_count; place++)
        free_place(model, place);
    free(model->places);
    free(model->keys);
    free(model->adjoins);
    free(model->biases);
    free(model->members);
    free(model->weights);
    free(model->vector_members);
    free((void *)model->view.vectors);
    free((void *)model->view.frames);
    free(model);
}

const ModelView *model_view(const Model *model) {
    return &model->view;
}

FrameId *model_held_ids(const Model *model, Arena *arena) {
    const ModelView *view = model_view(model);
    FrameId *ids = ARENA_NEW(arena, FrameId, view->frame_count);
    for (size_t i = 0; i < view->frame_count; i++)
        ids[i] = view->frames[i].id;
    qsort(ids, view->frame_count, sizeof *ids, ids_compare);
    return ids;
}

int model_find_place(const Model *model, const char *name) {
    for (size_t place = 0; place < model->place_count; place++)
        if (!strcmp(model->places[place].name, name))
            return (int)place;
    AUTO_FREE char *key = text_fold(name);
    for (size_t place = 0; place < model->place_count; place++)
        if (!strcmp(model->keys[place], key))
            return (int)place;
    return -1;
}

/* Gives `to` new tables for its own count of places, with room for `capacity` members. Its place p
 * is place source[p] of `from`, or is new if that is -1. Dropped members are left behind. */
static void copy_tables(Model *to, const Model *from, const int *source, size_t capacity) {
    size_t places = to->place_count;
    int blends = kernel_blends(to->cues);
    to->adjoins = NEW(uint8_t, places * places);
    to->biases = NEW(float, blends *places *places);
    to->members = NEW(Member, capacity);
    to->weights = NEW(float, capacity *blends *places);

    uint16_t target[MODEL_MAX_PLACES] = {0};
    for (size_t p = 0; p < places; p++) {
        if (source[p] < 0)
            continue;
        target[source[p]] = p;
        for (size_t q = 0; q < places; q++) {
            if (source[q] < 0)
                continue;
            to->adjoins[p * places + q] = from->adjoins[source[p] * from->place_count + source[q]];
            for (int blend = 0; blend < blends; blend++)
                *model_bias(to, blend, p, q) = *model_bias(from, blend, source[p], source[q]);
        }
    }

    to->member_count = 0;
    for (size_t old = 0; old < from->member_count; old++) {
        if (from->members[old].role == MEMBER_DROPPED)
            continue;
        size_t member = to->member_count++;
        to->members[member] = from->members[old];
        to->members[member].place = target[from->members[old].place];
        for (int blend = 0; blend < blends; blend++)
            for (size_t q = 0; q < places; q++)
                if (source[q] >= 0)
                    model_weights(to, member, blend)[q] =
                        model_weights(from, old, blend)[source[q]];
    }
}

static void add_place(Model *draft, const char *name, int64_t frames_taught) {
    draft->places[draft->place_count] = (Place){text_trim(name), 0, frames_taught};
    draft->keys[draft->place_count++] = text_fold(name);
}

Status model_draft(const Model *parent, size_t extra, const char *const *names, size_t count,
                   int *places, Model **out, Error *error) {
    AUTO(Model) *draft = model_create(parent->cues, &parent->view.settings);
    draft->kernel = parent->kernel;
    draft->impostor = parent->impostor;
    draft->frames_taught = parent->frames_taught;
    draft->places = NEW(Place, MODEL_MAX_PLACES);
    draft->keys = NEW(char *, MODEL_MAX_PLACES);

    int source[MODEL_MAX_PLACES];
    for (size_t place = 0; place < MODEL_MAX_PLACES; place++)
        source[place] = place < parent->place_count ? (int)place : -1;
    for (size_t place = 0; place < parent->place_count; place++)
        add_place(draft, parent->places[place].name, parent->places[place].frames_taught);
    for (size_t i = 0; i < count; i++) {
        places[i] = names[i] ? model_find_place(draft, names[i]) : -1;
        if (places[i] >= 0 || !names[i])
            continue;
        if (draft->place_count == MODEL_MAX_PLACES)
            return error_set(error, STATUS_TOO_LARGE,
                             "an environment holds at most %d places, and \"%s\" is one more; "
                             "split the site into several environments",
                             MODEL_MAX_PLACES, names[i]);
        places[i] = (int)draft->place_count;
        add_place(draft, names[i], 0);
    }
    copy_tables(draft, parent, source, parent->member_count + extra);
    *out = TAKE(draft);
    return STATUS_OK;
}

static void compact(Model *draft) {
    bool used[MODEL_MAX_PLACES] = {0};
    size_t members = 0;
    for (size_t i = 0; i < draft->member_count; i++)
        if (draft->members[i].role != MEMBER_DROPPED) {
            used[draft->members[i].place] = true;
            members++;
        }

    Model old = *draft;
    int source[MODEL_MAX_PLACES] = {0};
    draft->place_count = 0;
    for (size_t place = 0; place < old.place_count; place++) {
        if (!used[place]) {
            free_place(draft, place);
            continue;
        }
        draft->places[draft->place_count] = draft->places[place];
        draft->keys[draft->place_count] = draft->keys[place];
        source[draft->place_count++] = (int)place;
    }
    copy_tables(draft, &old, source, members);
    free(old.adjoins);
    free(old.biases);
    free(old.members);
    free(old.weights);
}

static HeldFrame describe_member(const Model *model, size_t member) {
    const float *weights = model_weights(model, member, BLEND_USUAL);
    double squares = 0;
    for (size_t rival = 0; rival < model->place_count; rival++)
        squares += (double)weights[rival] * weights[rival];
    return (HeldFrame){model->members[member].id, model->members[member].place,
                       (float)sqrt(squares / fmax((double)model->place_count - 1, 1))};
}

void model_seal(Model *draft) {
    compact(draft);
    if (!draft->member_count) { /* what is taught next owes nothing to what has gone */
        draft->kernel = (Kernel){0};
        draft->frames_taught = 0;
    }
    ModelView *view = &draft->view;
    HeldFrame *frames = NEW(HeldFrame, draft->member_count);
    HeldFrame *vectors = NEW(HeldFrame, draft->member_count);
    draft->vector_members = NEW(size_t, draft->member_count);
    for (size_t member = 0; member < draft->member_count; member++) {
        frames[member] = describe_member(draft, member);
        if (draft->members[member].role != MEMBER_VECTOR)
            continue;
        draft->places[frames[member].place].vectors++;
        draft->vector_members[view->vector_count] = member;
        vectors[view->vector_count++] = frames[member];
    }
    view->places = draft->places;
    view->place_count = draft->place_count;
    view->vectors = vectors;
    view->frames = frames;
    view->frame_count = draft->member_count;
    view->gamma = draft->kernel.gamma[0];
    for (int cue = 0; cue < draft->cues.count; cue++)
        view->cue_weights[cue] = draft->kernel.blend[BLEND_USUAL][cue];
    size_t row = kernel_blends(draft->cues) * draft->place_count * sizeof(float);
    view->bytes =
        sizeof *draft + draft->place_count * row +
        draft->member_count * (sizeof(Member) + 2 * sizeof(HeldFrame) + sizeof(size_t) + row);
}
