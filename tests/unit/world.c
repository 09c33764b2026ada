#include "world.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static float distance(const World *world, int cue, FrameId a, FrameId b) {
    const Spot *x = &world->spots[a], *y = &world->spots[b];
    float sum = cue ? (x->cast - y->cast) * (x->cast - y->cast) : 0;
    for (int axis = 0; axis < WORLD_AXES; axis++)
        sum += (x->at[axis] - y->at[axis]) * (x->at[axis] - y->at[axis]);
    return world->scale *
           fminf(2, sum / 8 * (1 + world->warp * (float)((a + 1) * (b + 1) % 7) / 7));
}

static Status measure(void *context, const FrameId *frames, size_t count, size_t first,
                      float *const *rows, Error *error) {
    (void)error;
    World *world = context;
    world->measured += count - first;
    for (size_t i = first; i < count; i++)
        for (int cue = 0; cue < world->cues.count; cue++)
            for (size_t j = 0; j < i; j++)
                rows[i][cue * i + j] = distance(world, cue, frames[i], frames[j]);
    return STATUS_OK;
}

World *world_create(const char *settings) {
    LearnSettings parsed;
    settings_reset(learn_settings, &parsed);
    AUTO_FREE char *words = text_copy(settings);
    Error error;
    for (char *rest = words, *word; (word = strtok_r(rest, " ", &rest));) {
        const char *name = strsep(&word, "=");
        assert_ok(setting_parse(settings_find(learn_settings, name), &parsed, word, &error));
    }
    World *world = NEW(World, 1);
    world->cues = (Cues){.count = 2, .colour = 1};
    world->noise = 0.05F;
    world->scale = 1;
    world->distances = distances_create(world->cues.count, measure, world);
    world->model = model_create(world->cues, &parsed);
    return world;
}

void world_free(World *world) {
    distances_free(world->distances);
    model_release(world->model);
    outcome_clear(&world->outcome);
    free(world);
}

const char *room_name(int room) {
    static const char *const names[WORLD_ROOMS] = {"a", "b", "c", "d", "e", "f",
                                                   "g", "h", "i", "j", "k", "l"};
    return names[room];
}

FrameId world_frame(World *world, int room, double turn) {
    ck_assert_uint_lt(world->spot_count, WORLD_FRAMES);
    Spot *spot = &world->spots[world->spot_count];
    for (int axis = 0; axis < WORLD_AXES; axis++)
        spot->at[axis] = (float)random_between(&world->random, -world->noise, world->noise);
    spot->at[3 * room] += 0.7F;
    spot->at[3 * room + 1] += (float)cos(2 * M_PI * turn);
    spot->at[3 * room + 2] += (float)sin(2 * M_PI * turn);
    spot->cast = world->cast;
    return (FrameId)world->spot_count++;
}

void world_gather(World *world, int room, int count, const char *name, const char *robot) {
    for (int i = 0; i < count; i++) {
        double turn = (i + random_between(&world->random, 0, 1)) / count;
        world->lessons[world->lesson_count++] =
            (Lesson){world_frame(world, room, turn), name, robot};
    }
}

/* How many vectors of `model` are not vectors of `other`. */
static size_t count_vectors_apart(const Model *model, const Model *other) {
    bool shared[WORLD_FRAMES] = {0};
    for (size_t i = 0; i < model_view(other)->vector_count; i++)
        shared[model_view(other)->vectors[i].id] = true;
    size_t count = 0;
    for (size_t i = 0; i < model_view(model)->vector_count; i++)
        count += !shared[model_view(model)->vectors[i].id];
    return count;
}

Status world_try(World *world, Operation operation, Error *error) {
    operation.lessons = world->lessons;
    operation.lesson_count = world->lesson_count;
    world->lesson_count = 0;
    outcome_clear(&world->outcome);
    Model *child;
    TRY(model_apply(world->model, &operation, world->distances, world->pool, &child,
                    &world->outcome, error));
    ck_assert_uint_eq(world->outcome.gained, count_vectors_apart(child, world->model));
    ck_assert_uint_eq(world->outcome.lost, count_vectors_apart(world->model, child));
    model_release(world->model);
    world->model = child;
    return STATUS_OK;
}

void world_apply(World *world, Operation operation) {
    Error error;
    assert_ok(world_try(world, operation, &error));
}

void world_restart(World *world) {
    AUTO_BUFFER stored = {0};
    AUTO(Model) *before = TAKE(world->model);
    model_encode(before, &stored);
    Error error;
    assert_ok(model_decode(buffer_bytes(&stored), world->cues, &world->model, &error));
    assert_same_model(before, world->model);
    distances_forget(world->distances);
}

void world_teach(World *world, int batches, int rooms, int count) {
    for (int batch = 0; batch < batches; batch++) {
        for (int room = 0; room < rooms; room++)
            world_gather(world, room, count, room_name(room), NULL);
        world_apply(world, (Operation){0});
    }
}

float *world_distances(World *world, FrameId frame) {
    const ModelView *view = model_view(world->model);
    float *distances = NEW(float, world->cues.count * view->vector_count);
    for (int cue = 0; cue < world->cues.count; cue++)
        for (size_t i = 0; i < view->vector_count; i++)
            distances[cue * view->vector_count + i] =
                distance(world, cue, frame, view->vectors[i].id);
    return distances;
}

Prediction world_ask(World *world, FrameId frame) {
    AUTO_FREE float *distances = world_distances(world, frame);
    Prediction prediction;
    model_predict(world->model, distances, &prediction);
    return prediction;
}

int world_found(World *world, int room, const char *name) {
    int found = 0, place = model_find_place(world->model, name);
    for (int i = 0; i < 100; i++)
        found += world_ask(world, world_frame(world, room, i / 100.0)).candidates[0].place == place;
    world->spot_count -= 100;
    return found;
}

bool world_holds(const World *world, FrameId frame) {
    const ModelView *view = model_view(world->model);
    for (size_t i = 0; i < view->frame_count; i++)
        if (view->frames[i].id == frame)
            return true;
    return false;
}

void assert_same_model(const Model *a, const Model *b) {
    AUTO_BUFFER first = {0};
    AUTO_BUFFER second = {0};
    model_encode(a, &first);
    model_encode(b, &second);
    ck_assert_uint_eq(first.size, second.size);
    ck_assert(!memcmp(first.data, second.data, first.size));
}
