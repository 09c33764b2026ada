/* The methods, the step that they share, and the stored model. */
#include "world.h"

#include "base/text.h"
#include "learn/loops.h"
#include "learn/step.h"

#include <math.h>
#include <unistd.h>

static const char *const methods[] = {"", "reduction=span", "method=fixed-partition",
                                      "method=error-driven", "method=batch"};

static size_t vectors(const World *world) {
    return model_view(world->model)->vector_count;
}

START_TEST(every_method_learns_from_one_place_and_one_frame_onwards) {
    AUTO(World) *world = world_create(methods[_i]);
    world_teach(world, 1, 1, 1);
    ck_assert(world_ask(world, 0).recognised);
    world_teach(world, 1, 1, 20);
    world_teach(world, 1, 2, 1);
    ck_assert_uint_eq(model_view(world->model)->place_count, 2);
    world_teach(world, 4, 4, 20);
    for (int room = 0; room < 4; room++)
        ck_assert_int_ge(world_found(world, room, room_name(room)), 90);
}

START_TEST(every_method_copes_with_a_kernel_that_is_not_positive_definite) {
    AUTO(World) *world = world_create(methods[_i]);
    world->warp = 1;
    world_teach(world, 4, 3, 30);
    for (int room = 0; room < 3; room++)
        ck_assert_int_ge(world_found(world, room, room_name(room)), 90);
}

START_TEST(the_model_depends_on_neither_threads_nor_the_cache_nor_being_stored) {
    AUTO(World) *plain = world_create(methods[_i]);
    AUTO(World) *other = world_create(methods[_i]);
    AUTO(Pool) *pool = other->pool = pool_create(3);
    plain->noise = other->noise = 0.4F;
    for (int batch = 0; batch < 5; batch++) {
        world_teach(plain, 1, 2 + batch, 15);
        world_teach(other, 1, 2 + batch, 15);
        assert_same_model(plain->model, other->model);
        world_restart(other);
    }
    ck_assert_uint_eq(plain->measured, plain->spot_count);
}

START_TEST(the_methods_differ_in_what_they_keep) {
    size_t kept[COUNT_OF(methods)], held[COUNT_OF(methods)];
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        AUTO(World) *world = world_create(methods[i]);
        world->noise = 0.08F;
        world_teach(world, 10, 3, 10);
        kept[i] = vectors(world);
        held[i] = model_view(world->model)->frame_count;
    }
    ck_assert_uint_eq(held[4], 300);
    ck_assert_uint_lt(kept[4], 300);
    ck_assert_uint_eq(held[2], kept[2]);
    ck_assert_uint_lt(kept[3], kept[2]);
    ck_assert_uint_lt(kept[1], kept[2]);
    ck_assert_uint_eq(kept[0], 3 * 25);
}

START_TEST(errors_wait_until_enough_have_gathered) {
    AUTO(World) *world = world_create("method=error-driven errors_per_update=10");
    world_teach(world, 1, 2, 20);
    size_t before = vectors(world);
    world_gather(world, 0, 6, "b", NULL);
    world_gather(world, 0, 6, "a", NULL);
    world_apply(world, (Operation){0});
    ck_assert_uint_eq(vectors(world), before);
    ck_assert_uint_eq(model_view(world->model)->frame_count, before + 6);
    world_gather(world, 0, 4, "b", NULL);
    world_apply(world, (Operation){0});
    ck_assert_uint_eq(world->outcome.gained, 10);
}

START_TEST(the_papers_methods_have_no_cap_gate_floor_or_label_check) {
    AUTO_FREE char *settings = text_format("%s max_vectors=2", methods[_i]);
    AUTO(World) *world = world_create(settings);
    world_teach(world, 4, 2, 50);
    ck_assert_uint_gt(vectors(world), 2);
    ck_assert_uint_lt(vectors(world), 2 * 25);
    ck_assert(world->outcome.changed && !world->outcome.skipped);

    world_gather(world, 0, 1, "b", NULL);
    world_teach(world, 1, 2, 50);
    ck_assert_uint_eq(world->outcome.set_aside_count, 0);
    ck_assert(_i == 1 || world_holds(world, 400)); /* reduction may drop it, as spanned */
}

START_TEST(gamma_survives_a_poor_start_and_a_frozen_camera) {
    AUTO(World) *clean = world_create("");
    world_teach(clean, 2, 3, 30);
    AUTO(World) *world = world_create("");
    for (int batch = 0; batch < 2; batch++) {
        world->noise = 0.002F;
        for (int i = 0; i < (batch ? 400 : 500); i++)
            world->lessons[world->lesson_count++] = (Lesson){world_frame(world, 0, 0), "a", NULL};
        world->noise = clean->noise;
        world_teach(world, 1, 3, batch * 30);
    }
    double ratio = model_view(world->model)->gamma / model_view(clean->model)->gamma;
    ck_assert_double_eq_tol(ratio, 1, 0.2);
}

START_TEST(an_emptied_model_fits_its_kernel_afresh) {
    AUTO(World) *world = world_create("");
    world->noise = 0.5F;
    world_teach(world, 3, 2, 30);
    world_apply(world,
                (Operation){.renames = (Rename[]){{"a", NULL}, {"b", NULL}}, .rename_count = 2});
    LearnSettings settings = model_view(world->model)->settings;
    settings.gamma = _i ? 7 : SETTING_AUTO;
    world_apply(world, (Operation){.settings = &settings});

    AUTO(World) *fresh = world_create(_i ? "gamma=7" : "");
    world->noise = fresh->noise;
    world->random = fresh->random;
    world_teach(world, 1, 2, 10);
    world_teach(fresh, 1, 2, 10);
    ck_assert_double_eq(model_view(world->model)->gamma, model_view(fresh->model)->gamma);
}

START_TEST(a_large_batch_is_learned_in_steps_and_judged_whole) {
    AUTO(World) *world = world_create("");
    world_teach(world, 1, 2, 5);
    world_teach(world, 1, 2, 1100);
    size_t judged = 0;
    for (size_t i = 0; i < world->outcome.confusion_count; i++)
        judged += world->outcome.confusions[i].count;
    ck_assert_uint_eq(judged, 2200);
    ck_assert_double_eq(world->outcome.novelty, 1);
    ck_assert_uint_le(distances_bytes(world->distances), 1100 * 1100 * sizeof(float));
}

static Status hold_square(Step *step, const Pair *pair, void *context, Error *error) {
    size_t frames = step->start[step->model->place_count], square = pair->count * pair->count;
    atomic_size_t *held = context;
    size_t total = atomic_fetch_add(held, square) + square;
    usleep(20000); /* for the others to start, if they may */
    atomic_fetch_sub(held, square);
    return total > frames * frames ? error_set(error, STATUS_INTERNAL, "too many at once")
                                   : STATUS_OK;
}

START_TEST(many_threads_take_no_more_memory_for_pairs_than_is_foreseen) {
    AUTO(World) *world = world_create("");
    AUTO(Pool) *pool = pool_create(4);
    world_teach(world, 1, 5, 1);
    size_t order[1040] = {0};
    Step step = {world->model, .pool = pool, .order = order,
                 .start = {0, 1000, 1010, 1020, 1030, 1040}};
    atomic_size_t held = 0;
    Error error;
    assert_ok(step_for_pairs_of(&step, (bool[5]){true}, hold_square, &held, &error));
}

START_TEST(corrections_rename_merge_move_and_delete) {
    AUTO(World) *world = world_create(methods[_i]);
    world_teach(world, 2, 4, 20);
    size_t measured = world->measured;
    distances_forget(world->distances);
    world_apply(world, (Operation){.renames = &(Rename){" A", "Hall"}, .rename_count = 1});
    ck_assert_uint_eq(world->measured, measured);
    ck_assert_int_ge(world_found(world, 0, "hall"), 95);

    world_apply(world,
                (Operation){.renames = (Rename[]){{"b", "HALL"}, {"c", NULL}}, .rename_count = 2});
    ck_assert_uint_eq(model_view(world->model)->place_count, 2);
    ck_assert_str_eq(model_view(world->model)->places[0].name, "Hall");
    ck_assert_int_ge(world_found(world, 1, "hall"), 95);

    const HeldFrame *held = model_view(world->model)->vectors;
    Move moves[] = {{held[0].id, "closet"}, {held[1].id, NULL}};
    world_apply(world, (Operation){.moves = moves, .move_count = 2});
    ck_assert_int_eq(world_ask(world, moves[0].frame).candidates[0].place, 2);
    ck_assert(!world_holds(world, moves[1].frame));

    world_apply(world, (Operation){.moves = moves, .move_count = 2});
    ck_assert(!world->outcome.changed);
}

START_TEST(a_damaged_model_is_refused_or_harmless) {
    AUTO(World) *world = world_create("");
    world_teach(world, 1, 3, 4);
    AUTO_BUFFER stored = {0};
    model_encode(world->model, &stored);
    Error error;
    for (size_t at = 0; at < stored.size; at++) {
        AUTO(Model) *model = NULL;
        assert_fails(model_decode((Bytes){stored.data, at}, world->cues, &model, &error),
                     STATUS_INVALID, "damaged");
        uint8_t flip = 1 + random_below(&world->random, 255);
        stored.data[at] ^= flip;
        if (!model_decode(buffer_bytes(&stored), world->cues, &model, &error)) {
            float distances[2 * 12] = {0.5F, 1, 0.1F};
            Prediction prediction;
            model_predict(model, distances, &prediction);
            ck_assert(isfinite(prediction.candidates[0].probability + prediction.familiarity));
        }
        stored.data[at] ^= flip;
    }
}

START_TEST(the_loops_match_plain_c_on_every_instruction_set) {
    enum {
        MOST = 53,
        ROWS = 7
    };
    Random random = {_i};
    float in[ROWS][MOST], scales[ROWS], first[MOST];
    for (int r = 0; r < ROWS; r++) {
        scales[r] = (float)random_between(&random, -2, 2);
        for (int i = 0; i < MOST; i++)
            in[r][i] = (float)random_between(&random, 0, 2);
    }
    size_t count = MOST - _i;
    for (CpuSet set = CPU_BASELINE; set <= cpu_widest(); set++) {
        const LearnLoops *run = SIMD_PICK(learn_loops, set);
        float decayed[MOST], sums[MOST] = {0};
        run->decay(decayed, in[0], 9, count);
        run->add_rows(sums, in[0], MOST, scales, ROWS, count);
        run->add_squares(sums, in[1], count);
        for (size_t i = 0; i < count; i++) {
            float sum = 0;
            for (int r = 0; r < ROWS; r++)
                sum += scales[r] * in[r][i];
            ck_assert_float_eq(sums[i], sum + in[1][i] * in[1][i]);
            ck_assert_double_eq_tol(decayed[i] / exp(-9.0 * in[0][i]), 1, 1e-5);
            first[i] = set == CPU_BASELINE ? decayed[i] : first[i];
            ck_assert_float_eq(decayed[i], first[i]);
        }
    }
}

void unit_add_tests(TCase *tests) {
    int count = COUNT_OF(methods);
    tcase_add_loop_test(tests, every_method_learns_from_one_place_and_one_frame_onwards, 0, count);
    tcase_add_loop_test(tests, every_method_copes_with_a_kernel_that_is_not_positive_definite, 0,
                        count);
    tcase_add_loop_test(tests, the_model_depends_on_neither_threads_nor_the_cache_nor_being_stored,
                        0, count);
    tcase_add_test(tests, the_methods_differ_in_what_they_keep);
    tcase_add_test(tests, errors_wait_until_enough_have_gathered);
    tcase_add_loop_test(tests, the_papers_methods_have_no_cap_gate_floor_or_label_check, 1, count);
    tcase_add_test(tests, gamma_survives_a_poor_start_and_a_frozen_camera);
    tcase_add_loop_test(tests, an_emptied_model_fits_its_kernel_afresh, 0, 2);
    tcase_add_test(tests, a_large_batch_is_learned_in_steps_and_judged_whole);
    tcase_add_test(tests, many_threads_take_no_more_memory_for_pairs_than_is_foreseen);
    tcase_add_loop_test(tests, corrections_rename_merge_move_and_delete, 0, count);
    tcase_add_test(tests, a_damaged_model_is_refused_or_harmless);
    tcase_add_loop_test(tests, the_loops_match_plain_c_on_every_instruction_set, 0, 17);
}
