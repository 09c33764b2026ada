/* What the default method adds to the paper's: the cap, the gate, label checks, honest answers. */
#include "world.h"

#include "learn/state.h"
#include "learn/tracker.h"

static size_t vectors_between(const World *world, FrameId first, FrameId end) {
    const ModelView *view = model_view(world->model);
    size_t count = 0;
    for (size_t i = 0; i < view->vector_count; i++)
        count += view->vectors[i].id >= first && view->vectors[i].id < end;
    return count;
}

START_TEST(the_cap_holds_and_every_place_keeps_a_vector) {
    AUTO(World) *world = world_create("max_vectors=40");
    world->random.state = _i;
    world->noise = 0.2F;
    bool taught[6] = {0};
    for (int batch = 0; batch < 12; batch++) {
        int room = (int)random_below(&world->random, 6);
        taught[room] = true;
        world_gather(world, room, 1 + (int)random_below(&world->random, 60), room_name(room), NULL);
        world_apply(world, (Operation){0});
        ck_assert_uint_le(model_view(world->model)->vector_count, 40);
        for (room = 0; room < 6; room++)
            ck_assert_int_eq(model_find_place(world->model, room_name(room)) >= 0, taught[room]);
    }
}

START_TEST(lowering_the_cap_takes_effect_at_once) {
    AUTO(World) *world = world_create("");
    world_teach(world, 2, 3, 30);
    LearnSettings settings = model_view(world->model)->settings;
    settings.max_vectors = 18;
    world_apply(world, (Operation){.settings = &settings});
    ck_assert_uint_eq(model_view(world->model)->vector_count, 18);
    ck_assert_int_eq(world_found(world, 1, "b"), 100);

    settings.max_vectors = 2;
    Error error;
    assert_fails(world_try(world, (Operation){.settings = &settings}, &error), STATUS_UNPROCESSABLE,
                 "3 places cannot share");
}

START_TEST(a_busy_place_crowds_out_neither_a_quiet_place_nor_a_quiet_camera) {
    AUTO(World) *world = world_create("max_vectors=40");
    world->noise = 0.3F;
    world_gather(world, 0, 30, "store", "tall");
    world_gather(world, 1, 30, "corridor", "short");
    for (int batch = 0; batch < 20; batch++) {
        world_gather(world, 2, 50, "corridor", "tall");
        world_apply(world, (Operation){0});
    }
    ck_assert_uint_eq(vectors_between(world, 0, 30), 20);
    ck_assert_uint_ge(vectors_between(world, 30, 60), 7);
}

START_TEST(at_the_cap_an_old_look_fades) {
    AUTO(World) *world = world_create("max_vectors=24");
    world->noise = 0.25F;
    world_teach(world, 1, 2, 40);
    for (int batch = 0; batch < 20; batch++) {
        world_gather(world, 5, 40, "a", NULL);
        world_apply(world, (Operation){0});
    }
    ck_assert_uint_eq(vectors_between(world, 0, 40), 0);
    ck_assert_int_eq(world_found(world, 5, "a"), 100);
    ck_assert_int_eq(world_found(world, 1, "b"), 100);
}

START_TEST(only_pairs_that_changed_are_solved_again) {
    AUTO(World) *world = world_create("");
    world_teach(world, 1, 3, 40);
    AUTO(Model) *before = model_retain(world->model);
    world_gather(world, 7, 10, "c", NULL);
    world_apply(world, (Operation){0});
    ck_assert_float_eq(*model_bias(world->model, 0, 0, 1), *model_bias(before, 0, 0, 1));
    ck_assert_float_ne(*model_bias(world->model, 0, 0, 2), *model_bias(before, 0, 0, 2));
}

START_TEST(the_gate_skips_more_of_the_same_but_not_another_light) {
    AUTO(World) *world = world_create("");
    world_teach(world, 3, 3, 30);
    ck_assert(world->outcome.skipped && !world->outcome.changed);
    ck_assert_double_eq(world->outcome.novelty, 0);
    world->cast = 3;
    world_teach(world, 1, 3, 30);
    ck_assert(world->outcome.changed);
    ck_assert_double_eq(world->outcome.novelty, 1);
}

/* Embeddings that share a large offset are all this close. */
START_TEST(one_frame_is_no_measure_of_how_alike_the_next_are) {
    AUTO(World) *world = world_create("");
    world->scale = 1e-5F;
    world_teach(world, 1, 1, 1);
    world_gather(world, _i, 30, room_name(_i), NULL);
    world_apply(world, (Operation){0});
    ck_assert(!world->outcome.flagged);
    ck_assert_uint_ge(world->outcome.gained, 20);
}

START_TEST(poor_labels_put_no_other_place_on_trial) {
    AUTO(World) *world = world_create("");
    world_teach(world, 1, 4, 20);
    Move odd = {model_view(world->model)->vectors[0].id, "b"};
    world_apply(world, (Operation){.moves = &odd, .move_count = 1});
    for (int room = 2; room < 4; room++) { /* enough to have the kernel fitted again */
        world_gather(world, room, 60, room_name(room), NULL);
        world_gather(world, room, 4, room_name(5 - room), NULL);
    }
    world_apply(world, (Operation){0});
    ck_assert_uint_eq(world->outcome.set_aside_count, 8);
    ck_assert(world_holds(world, odd.frame));
}

START_TEST(a_few_wrong_labels_are_set_aside) {
    AUTO(World) *world = world_create("");
    world_teach(world, _i, 3, 30); /* in the first batch too */
    FrameId wrong = (FrameId)world->spot_count;
    world_gather(world, 0, 2, "b", NULL);
    world_teach(world, 1, 3, 30);
    ck_assert_uint_eq(world->outcome.set_aside_count, 2);
    ck_assert_int_eq(world->outcome.set_aside[0], wrong);
    ck_assert(!world_holds(world, wrong) && !world->outcome.flagged);
}

START_TEST(swapped_names_win_even_where_they_were_not_seen) {
    AUTO(World) *world = world_create("");
    world_teach(world, 1, 3, 40);
    for (int i = 0; i < 40; i++)
        world->lessons[world->lesson_count++] =
            (Lesson){world_frame(world, i % 2, i / 200.0), room_name(1 - i % 2), NULL};
    world_apply(world, (Operation){0});
    ck_assert(world->outcome.flagged);
    ck_assert_int_eq(world_found(world, 0, "b"), 100);
    ck_assert_int_eq(world_found(world, 1, "a"), 100);
    ck_assert_int_eq(world_found(world, 2, "c"), 100);
}

START_TEST(a_room_taught_under_a_new_name_loses_its_old_one) {
    AUTO(World) *world = world_create("");
    world_teach(world, 1, 3, 25);
    world_gather(world, 0, 60, "studio", NULL);
    world_apply(world, (Operation){0});
    ck_assert(world->outcome.flagged);
    ck_assert_int_eq(model_find_place(world->model, "a"), -1);
    ck_assert_int_eq(world_found(world, 0, "studio"), 100);
}

START_TEST(a_new_name_given_a_frame_at_a_time_wins_in_the_end) {
    AUTO(World) *world = world_create("");
    world_teach(world, 1, 3, 25);
    for (int batch = 0; batch < 120; batch++) {
        world_gather(world, 0, 3, "b", NULL);
        world_apply(world, (Operation){0});
    }
    ck_assert_int_ge(world_found(world, 0, "b"), 90);
}

START_TEST(rooms_taught_in_turn_displace_no_other_whatever_gamma_is) {
    AUTO(World) *world = world_create(_i ? "gamma=0.05" : "");
    for (int room = 0; room < 5; room++) {
        world_gather(world, room, 10 + 40 * room, room_name(room), NULL);
        world_apply(world, (Operation){0});
    }
    for (int room = 0; room < 5; room++)
        ck_assert_int_ge(world_found(world, room, room_name(room)), 95);
}

START_TEST(somewhere_never_taught_is_not_recognised) {
    AUTO(World) *world = world_create("");
    world_teach(world, 1, _i, 30);
    for (int i = 0; i < 20; i++) {
        ck_assert(world_ask(world, world_frame(world, 0, i / 20.0)).recognised);
        ck_assert(!world_ask(world, world_frame(world, 9, i / 20.0)).recognised);
    }
    LearnSettings settings = model_view(world->model)->settings;
    settings.strictness = 0;
    world_apply(world, (Operation){.settings = &settings});
    ck_assert(world_ask(world, world_frame(world, 9, 0)).recognised);
}

START_TEST(misleading_colour_is_set_aside) {
    AUTO(World) *world = world_create("");
    for (int room = 0; room < 2; room++) {
        world->cast = 3 * (float)room;
        world_gather(world, room, 30, room_name(room), NULL);
    }
    world_apply(world, (Operation){0});
    world->cast = 5.5F;
    ck_assert_int_eq(world_found(world, 0, "a"), 100);
}

START_TEST(an_explanation_leads_with_a_near_vector_of_the_place) {
    AUTO(World) *world = world_create("");
    world_teach(world, 1, 3, 30);
    AUTO_FREE float *distances = world_distances(world, world_frame(world, 1, 0.3));
    Evidence evidence[3];
    ck_assert_uint_eq(model_explain(world->model, distances, 1, 0, evidence, 3), 3);
    ck_assert_int_eq(model_view(world->model)->vectors[evidence[0].vector].place, 1);
    ck_assert_double_gt(evidence[0].similarity, 0.7);
    ck_assert_double_ge(evidence[0].contribution, evidence[1].contribution);
}

static int track(Tracker *tracker, World *world, int room, double seconds) {
    Prediction prediction = world_ask(world, world_frame(world, room, 0));
    return tracker_update(tracker, world->model, &prediction, (Time)(seconds * TIME_SECOND)).place;
}

START_TEST(a_tracker_rides_out_a_doubtful_frame_and_recovers_when_carried) {
    AUTO(World) *world = world_create("");
    world_teach(world, 1, 5, 30);
    AUTO(Tracker) *tracker = tracker_create();
    ck_assert_int_eq(track(tracker, world, 9, 0), -1);
    for (int second = 1; second < 5; second++)
        ck_assert_int_eq(track(tracker, world, 0, second), 0);
    Prediction slip = {true, 0.6, 5, {{3, 0.6}, {0, 0.37}, {1, 0.01}, {2, 0.01}, {4, 0.01}}};
    ck_assert_int_eq(tracker_update(tracker, world->model, &slip, 5 * TIME_SECOND).place, 0);
    ck_assert_int_eq(tracker_update(tracker, world->model, &slip, 600 * TIME_SECOND).place, 3);

    int place = 0;
    for (int frame = 0; frame < 4; frame++)
        place = track(tracker, world, 1, 600);
    ck_assert_int_eq(place, 1);
    world_apply(world, (Operation){.renames = &(Rename){"a", NULL}, .rename_count = 1});
    ck_assert_int_eq(track(tracker, world, 1, 600), 0);
    for (int second = 601; second < 612; second++)
        place = track(tracker, world, 9, second);
    ck_assert_int_eq(place, -1);
}

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_cap_holds_and_every_place_keeps_a_vector, 0, 10);
    tcase_add_test(tests, lowering_the_cap_takes_effect_at_once);
    tcase_add_test(tests, a_busy_place_crowds_out_neither_a_quiet_place_nor_a_quiet_camera);
    tcase_add_test(tests, at_the_cap_an_old_look_fades);
    tcase_add_test(tests, only_pairs_that_changed_are_solved_again);
    tcase_add_test(tests, the_gate_skips_more_of_the_same_but_not_another_light);
    tcase_add_loop_test(tests, one_frame_is_no_measure_of_how_alike_the_next_are, 0, 2);
    tcase_add_test(tests, poor_labels_put_no_other_place_on_trial);
    tcase_add_loop_test(tests, a_few_wrong_labels_are_set_aside, 0, 2);
    tcase_add_test(tests, swapped_names_win_even_where_they_were_not_seen);
    tcase_add_test(tests, a_room_taught_under_a_new_name_loses_its_old_one);
    tcase_add_test(tests, a_new_name_given_a_frame_at_a_time_wins_in_the_end);
    tcase_add_loop_test(tests, rooms_taught_in_turn_displace_no_other_whatever_gamma_is, 0, 2);
    tcase_add_loop_test(tests, somewhere_never_taught_is_not_recognised, 1, 5);
    tcase_add_test(tests, misleading_colour_is_set_aside);
    tcase_add_test(tests, an_explanation_leads_with_a_near_vector_of_the_place);
    tcase_add_test(tests, a_tracker_rides_out_a_doubtful_frame_and_recovers_when_carried);
}
