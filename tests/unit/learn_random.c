/* Odd but legal operations in a random order, and what must hold after each. */
#include "world.h"

#include "learn/state.h"

#include <stdio.h>

enum {
    NAMES = 6,
    OPERATIONS = 40
};

#define PICK(world, ...)                                            \
    ({                                                              \
        const double choices[] = {__VA_ARGS__};                     \
        choices[random_below(&(world)->random, COUNT_OF(choices))]; \
    })

static int below(World *world, size_t limit) {
    return (int)random_below(&world->random, limit);
}

static const char *name_or_none(World *world) {
    return below(world, 3) ? room_name(below(world, NAMES)) : NULL;
}

/* A few rooms, some under a wrong name, and some seen by a frozen camera at the same spot. */
static void gather_at_random(World *world) {
    world->cast = (float)PICK(world, 0, 0, 0, 3);
    for (int rooms = 1 + below(world, 3); rooms--;) {
        int room = below(world, NAMES);
        int count = (int)PICK(world, 1, 1, 2, 6, 12, 30);
        const char *name = room_name(below(world, 4) ? room : below(world, NAMES));
        const char *robot = name_or_none(world);
        world->noise = (float)PICK(world, 0, 0.05, 0.05, 0.4);
        if (world->noise > 0)
            world_gather(world, room, count, name, robot);
        else
            while (count--)
                world->lessons[world->lesson_count++] =
                    (Lesson){world_frame(world, 0, 0), name, robot};
    }
}

static void change_a_setting(World *world, LearnSettings *settings) {
    int which = below(world, 8);
    if (which < 2)
        settings->method = below(world, 2) ? METHOD_MEMORY_CONTROLLED : below(world, METHOD_COUNT);
    else if (which == 2)
        settings->reduction = below(world, 3) ? REDUCTION_DECISIONS : REDUCTION_SPAN;
    else if (which == 3)
        settings->max_vectors = (int64_t)PICK(world, 2, 6, 7, 20, 5000);
    else if (which == 4)
        settings->cost = PICK(world, SETTING_AUTO, 1e-3, 1, 1e4);
    else if (which == 5)
        settings->gamma = PICK(world, SETTING_AUTO, 1e-4, 2, 1e5);
    else if (which == 6)
        settings->tau = PICK(world, SETTING_AUTO, 0, 1);
    else
        settings->errors_per_update = (int64_t)PICK(world, 1, 1000);
}

static void operate_at_random(World *world) {
    const ModelView *view = model_view(world->model);
    LearnSettings settings = view->settings;
    Rename renames[NAMES];
    Move moves[8];
    Operation operation = {.renames = renames, .moves = moves};
    if (!below(world, 3)) {
        change_a_setting(world, &settings);
        operation.settings = &settings;
    }
    for (int count = below(world, 4) ? 0 : 1 + below(world, NAMES); count--;) {
        renames[operation.rename_count].from = room_name(below(world, NAMES));
        renames[operation.rename_count++].to = name_or_none(world);
    }
    for (int count = below(world, 4) || !view->frame_count ? 0 : below(world, 9); count--;) {
        moves[operation.move_count].frame = view->frames[below(world, view->frame_count)].id;
        moves[operation.move_count++].place = name_or_none(world);
    }
    if (below(world, 3))
        gather_at_random(world);

    Error error;
    if (world_try(world, operation, &error))
        ck_assert_msg(strstr(error.message, "cannot share"), "%s", error.message);
}

static void assert_sound_answer(World *world, FrameId frame) {
    Prediction prediction = world_ask(world, frame);
    ck_assert_uint_eq(prediction.count, model_view(world->model)->place_count);
    ck_assert(prediction.familiarity >= 0 && prediction.familiarity <= 1);
    double total = 0;
    for (size_t i = 0; i < prediction.count; i++)
        total += prediction.candidates[i].probability;
    ck_assert_double_eq_tol(total, prediction.count > 0, 1e-6);
}

static void assert_sound(World *world) {
    const Model *model = world->model;
    const ModelView *view = model_view(model);
    if (model_is_guarded(model))
        ck_assert_uint_le(view->frame_count, view->settings.max_vectors);
    if (view->settings.method != METHOD_BATCH && view->settings.method != METHOD_ERROR_DRIVEN)
        ck_assert_uint_eq(view->frame_count, view->vector_count);
    for (size_t place = 0; place < view->place_count; place++)
        ck_assert_uint_gt(view->places[place].vectors, 0);
    if (view->settings.gamma > 0 && view->place_count)
        ck_assert_float_eq((float)view->gamma, (float)view->settings.gamma);
    for (size_t i = 0; i < model->member_count; i++) /* or a machine would lack a part */
        if (model->members[i].role != MEMBER_VECTOR)
            ck_assert_float_eq(view->frames[i].weight, 0);
    for (size_t i = 0; i < world->outcome.set_aside_count; i++)
        ck_assert(!world_holds(world, world->outcome.set_aside[i]));
    assert_sound_answer(world, 0);
    assert_sound_answer(world, world_frame(world, 1, 0.5));
}

/* Half have the kernel 1 - distance, as SIFT has, which is far from positive definite here. */
static World *create_seeded(int seed) {
    World *world = world_create("");
    world->random.state = seed;
    world->warp = (float)(seed % 2);
    world->cues.direct = world->model->cues.direct = seed % 4 >= 2;
    return world;
}

START_TEST(any_operations_leave_a_sound_model_whatever_the_threads_and_restarts) {
    AUTO(World) *plain = create_seeded(_i);
    AUTO(World) *other = create_seeded(_i);
    AUTO(Pool) *pool = other->pool = pool_create(2);
    for (int i = 0; i < OPERATIONS; i++) {
        operate_at_random(plain);
        operate_at_random(other);
        assert_same_model(plain->model, other->model);
        world_restart(other);
        assert_sound(plain);
        assert_sound(other);
    }
}

START_TEST(the_most_places_are_held_and_one_more_is_refused) {
    AUTO(World) *world = world_create("max_vectors=250");
    char names[MODEL_MAX_PLACES][8];
    world->noise = 0.4F;
    for (int place = 0; place < MODEL_MAX_PLACES; place++) {
        snprintf(names[place], sizeof *names, "%d", place);
        world_gather(world, place % WORLD_ROOMS, place < 10 ? 3 : 1, names[place], NULL);
    }
    world_apply(world, (Operation){0});
    world_restart(world);
    assert_sound(world);
    ck_assert_uint_eq(model_view(world->model)->place_count, MODEL_MAX_PLACES);

    Error error;
    world_gather(world, 0, 1, "another", NULL);
    assert_fails(world_try(world, (Operation){0}, &error), STATUS_TOO_LARGE, "another");
    world_gather(world, 0, 1, "another", NULL);
    world_apply(world, (Operation){.renames = &(Rename){"0", NULL}, .rename_count = 1});
    assert_sound(world);
    ck_assert_int_eq(model_find_place(world->model, "another"), MODEL_MAX_PLACES - 1);
}

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, any_operations_leave_a_sound_model_whatever_the_threads_and_restarts,
                        0, 40);
    tcase_add_test(tests, the_most_places_are_held_and_one_more_is_refused);
}
