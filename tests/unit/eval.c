#include "unit.h"

#include "base/random.h"
#include "base/text.h"
#include "eval/building/scene.h"
#include "eval/building/walk.h"
#include "eval/design.h"
#include "eval/learner.h"

#include <math.h>
#include <string.h>

enum {
    SEQUENCE_FRAMES = 4
};

START_TEST(dealing_gives_each_frame_to_one_hand_in_turn) {
    FrameId ids[60];
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        ids[i] = i;
    Random random = {_i};
    size_t count = random_below(&random, 30), parts = 1 + random_below(&random, 12), dealt = 0;
    for (size_t part = 0; part < parts; part++) {
        Frames hand = frames_deal((Frames){ids, count, 2}, part, parts);
        for (size_t i = 0; i < hand.count; i++, dealt++)
            ck_assert_int_eq(frames_at(hand, i), 2 * (part + i * parts));
    }
    ck_assert_uint_eq(dealt, count);
}

/* Sequences of these names, with nothing in them that a design does not look at. */
static Corpus *corpus_named(Arena *arena, const char *names) {
    Corpus *corpus = ARENA_NEW(arena, Corpus, 1);
    corpus->sequences = ARENA_NEW(arena, Sequence, strlen(names));
    corpus->ids = ARENA_NEW(arena, FrameId, SEQUENCE_FRAMES * strlen(names));
    for (char *rest = arena_adopt(arena, text_copy(names)); rest; corpus->sequence_count++) {
        Dataset *dataset = ARENA_NEW(arena, Dataset, 1);
        dataset->name = strsep(&rest, " ");
        corpus->sequences[corpus->sequence_count] =
            (Sequence){dataset, {corpus->ids + corpus->count, SEQUENCE_FRAMES, 1}};
        for (int i = 0; i < SEQUENCE_FRAMES; i++, corpus->count++)
            corpus->ids[corpus->count] = corpus->count;
    }
    return corpus;
}

static void assert_named(const Corpus *corpus, const Frames *frames, size_t count,
                         const char *expected) {
    char names[256] = "";
    for (size_t i = 0; i < count; i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", i ? " " : "",
                 corpus->sequences[frames[i].ids[0] / SEQUENCE_FRAMES].dataset->name);
    ck_assert_str_eq(names, expected);
}

static const char idol2[] = "m_s4 m_s3 m_s2 m_s1 m_n1 m_n2 m_n3 m_n4 m_c1 m_c2 m_c3 m_c4 "
                            "d_c1 d_n1 d_s1 d_c2 d_n2 d_s2 d_c3 d_n3 d_s3 d_c4 d_n4 d_s4";

static void assert_distinct_and_fair(const Protocol *protocol) {
    for (size_t i = 0; i < protocol->ordering_count; i++) {
        const Ordering *ordering = &protocol->orderings[i];
        for (size_t j = 0; j < i; j++)
            ck_assert_mem_ne(ordering->stages, protocol->orderings[j].stages,
                             protocol->stage_count * sizeof(Frames));
        for (size_t stage = 0; stage < protocol->stage_count; stage++)
            for (size_t test = 0; test < protocol->test_count; test++)
                ck_assert_int_ne(ordering->stages[stage].ids[0], ordering->tests[test].ids[0]);
    }
}

START_TEST(sequences_named_like_idol2_get_the_papers_orderings) {
    AUTO_ARENA arena = {0};
    Error error;
    Design design;
    Corpus *corpus = corpus_named(&arena, idol2);
    assert_ok(design_create(corpus, SIZE_MAX, &arena, &design, &error));
    ck_assert_uint_eq(design.robot_count, 2);
    ck_assert_uint_eq(design.similar.ordering_count, 36);
    ck_assert_uint_eq(design.changing.ordering_count, 12);
    assert_distinct_and_fair(&design.similar);
    assert_distinct_and_fair(&design.changing);

    const Ordering *ordering = &design.similar.orderings[35];
    assert_named(corpus, ordering->stages, design.similar.stage_count, "m_s4 m_s3 m_s2");
    assert_named(corpus, ordering->tests, design.similar.test_count, "m_s1");
    ordering = &design.changing.orderings[1];
    assert_named(corpus, ordering->stages, design.changing.stage_count,
                 "d_n2 d_s2 d_c2 d_n4 d_s4 d_c4");
    assert_named(corpus, ordering->tests, design.changing.test_count,
                 "d_n1 d_s1 d_c1 d_n3 d_s3 d_c3");
}

START_TEST(uneven_sets_get_orderings_of_one_length) {
    AUTO_ARENA arena = {0};
    Error error;
    Design design;
    Corpus *corpus = corpus_named(&arena, "a_c10 a_c9 a_c8 a_n1 a_n2 b_c1 b_c2 b_c3 b_c4");
    assert_ok(design_create(corpus, SIZE_MAX, &arena, &design, &error));
    assert_named(corpus, design.similar.orderings[0].stages, design.similar.stage_count, "a_c8");
    assert_named(corpus, design.changing.orderings[0].tests, design.changing.test_count, "a_c9");
}

START_TEST(sequences_without_twins_are_halved) {
    AUTO_ARENA arena = {0};
    Error error;
    Design design;
    Corpus *corpus = corpus_named(&arena, "day_left day_right night_right");
    assert_ok(design_create(corpus, SIZE_MAX, &arena, &design, &error));
    ck_assert(design.changing.halved);
    ck_assert_uint_eq(design.similar.stage_count, 2);
    ck_assert_uint_eq(design.changing.ordering_count, 6);
    ck_assert_uint_eq(design.changing.orderings[0].stages[0].count, SEQUENCE_FRAMES / 2);
    assert_distinct_and_fair(&design.similar);
    assert_distinct_and_fair(&design.changing);
}

START_TEST(a_set_that_cannot_be_ordered_is_refused_by_name) {
    static const char *const cases[][2] = {{"a1", "at least two"},
                                           {"a1 a2 a1", "two sequences are named \"a1\""},
                                           {"a1 a2 b1", "\"b1\" has no twin"}};
    AUTO_ARENA arena = {0};
    Error error;
    Design design;
    assert_fails(design_create(corpus_named(&arena, cases[_i][0]), 1, &arena, &design, &error),
                 STATUS_UNPROCESSABLE, cases[_i][1]);
}

START_TEST(the_papers_methods_use_its_reduction_and_never_refuse) {
    LearnSettings given = {.reduction = REDUCTION_DECISIONS, .tau = 0.3, .strictness = 1};
    for (Contender contender = 0; contender < CONTENDER_DEFAULT; contender++) {
        LearnSettings settings = contender_settings(contender, &given);
        ck_assert(settings.reduction == REDUCTION_SPAN && settings.strictness == 0);
        ck_assert(settings.tau == 0.3);
    }
    LearnSettings ours = contender_settings(CONTENDER_DEFAULT, &given);
    ck_assert(ours.reduction == REDUCTION_DECISIONS && ours.tau == SETTING_AUTO);
}

static bool is_inside(const Box *box, Pose pose, float height) {
    return pose.x > box->low[0] && pose.x < box->high[0] && pose.y > box->low[1] &&
           pose.y < box->high[1] && height > box->low[2] && height < box->high[2];
}

START_TEST(a_tour_visits_every_room_smoothly_and_passes_through_nothing) {
    enum {
        STEPS = 940
    };
    AUTO(Scene) *scene = scene_create((Day){_i % LIGHTING_COUNT, _i % 2, _i});
    AUTO_FREE Pose *poses = walk_create(_i, STEPS);
    unsigned visited = 0;
    for (size_t i = 1; i < STEPS; i++) {
        Pose pose = poses[i];
        int room = plan_room_at(pose.x, pose.y);
        if (room < 0 || hypot(pose.x - poses[i - 1].x, pose.y - poses[i - 1].y) > 0.12)
            ck_abort_msg("it leaves the building, or jumps, at %.2f, %.2f", pose.x, pose.y);
        visited |= 1U << room;
        for (const Box *box = scene->boxes; box < scene->boxes + scene->count; box++)
            if (is_inside(box, pose, 0.36F) || is_inside(box, pose, 0.98F))
                ck_abort_msg("it hits something at %.2f, %.2f", pose.x, pose.y);
    }
    ck_assert_uint_eq(visited, (1U << ROOM_COUNT) - 1);
}

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, dealing_gives_each_frame_to_one_hand_in_turn, 0, 20);
    tcase_add_test(tests, sequences_named_like_idol2_get_the_papers_orderings);
    tcase_add_test(tests, uneven_sets_get_orderings_of_one_length);
    tcase_add_test(tests, sequences_without_twins_are_halved);
    tcase_add_loop_test(tests, a_set_that_cannot_be_ordered_is_refused_by_name, 0, 3);
    tcase_add_test(tests, the_papers_methods_use_its_reduction_and_never_refuse);
    tcase_add_loop_test(tests, a_tour_visits_every_room_smoothly_and_passes_through_nothing, 0, 48);
}
