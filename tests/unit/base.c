#include "unit.h"

#include "base/bytes.h"
#include "base/clock.h"
#include "base/partner.h"
#include "base/pool.h"
#include "base/pose.h"
#include "base/random.h"
#include "base/setting.h"
#include "base/text.h"

#include <unistd.h>

START_TEST(every_spelling_of_a_time_is_the_same_time) {
    const char *spellings[] = {"2027-01-02T10:00:00.25Z", "2027-01-02t10:00:00.250000999z",
                               "2027-01-02 11:30:00.25+01:30", "1798884000.25"};
    Error error;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Time time;
        assert_ok(time_parse(spellings[i], &time, &error));
        ck_assert_int_eq(time, 1798884000250000);
    }
}

START_TEST(doubtful_times_are_refused) {
    Error error;
    Time time;
    assert_fails(time_parse("2027-01-02T10:00:00", &time, &error), STATUS_INVALID, "no zone");
    assert_fails(time_parse("2027-02-30T10:00:00Z", &time, &error), STATUS_INVALID, "not a time");
    assert_fails(time_parse("1798884000250", &time, &error), STATUS_INVALID, "milliseconds");
}

START_TEST(a_written_time_reads_back) {
    Random random = {1};
    Error error;
    for (int i = 0; i < 1000; i++) {
        Time time = (Time)random_between(&random, 0, 4e15), back;
        char text[TIME_TEXT_SIZE];
        assert_ok(time_parse(time_format(time, text), &back, &error));
        ck_assert_int_eq(back, time);
    }
}

START_TEST(names_fold_across_case_spaces_and_normalisation) {
    AUTO_FREE char *composed = text_fold("\u00a0 CAF\u00c9 2\t");
    AUTO_FREE char *decomposed = text_fold("cafe\u0301 2");
    ck_assert_str_eq(composed, "caf\u00e9 2");
    ck_assert_str_eq(decomposed, composed);
}

START_TEST(a_message_is_one_line_of_utf8) {
    Error error;
    error_format(&error, STATUS_INVALID, "%s", "a\nb\x1b\xff\u00e9");
    assert_fails(error_prefix(&error, "frame %d", 3), STATUS_INVALID, "frame 3: a?b??\u00e9");
}

START_TEST(a_cut_record_fails_and_reads_as_zeros) {
    AUTO_BUFFER record = {0};
    buffer_append_text(&record, "hall");
    BUFFER_PUT(&record, int64_t, 7);
    for (size_t size = 0; size <= record.size; size++) {
        Reader reader = {.rest = {record.data, size}};
        reader_text(&reader);
        int64_t number = READER_GET(&reader, int64_t);
        ck_assert_int_eq(number, size == record.size ? 7 : 0);
        ck_assert_int_eq(reader.failed, size < record.size);
    }
}

static Status mark_until_300(void *context, size_t index, int worker, Error *error) {
    ((int *)context)[index] += 1 + (worker >= 3);
    return index < 300 ? STATUS_OK : error_set(error, STATUS_INVALID, "index %zu", index);
}

START_TEST(a_pool_reports_the_first_failure_and_runs_all_before_it_once) {
    AUTO(Pool) *pool = pool_create(3);
    int marks[1000] = {0};
    Error error;
    assert_fails(pool_run(pool, 1000, mark_until_300, marks, &error), STATUS_INVALID, "index 300");
    for (int i = 0; i <= 300; i++)
        ck_assert_int_eq(marks[i], 1);
}

typedef struct {
    Pool *pool;
    _Atomic int done;
} Pressure;

static Status count_under_pressure(void *context, size_t index, int worker, Error *error) {
    (void)index, (void)worker, (void)error;
    Pressure *pressure = context;
    pool_note_urgent_work(pressure->pool);
    pressure->done++;
    return STATUS_OK;
}

START_TEST(endless_urgent_work_does_not_stop_a_pool_of_any_size) {
    AUTO(Pool) *pool = pool_create(_i);
    Pressure pressure = {.pool = pool};
    Error error;
    assert_ok(pool_run(pool, 200, count_under_pressure, &pressure, &error));
    ck_assert_int_eq(pressure.done, 200);
}

/* Long enough, at times, for the partner to wake. */
static void count_half(void *counts, int half) {
    if (++((int *)counts)[half] % 3 == half)
        usleep(50);
}

START_TEST(each_half_of_a_shared_job_runs_once_before_it_returns) {
    AUTO(Partner) *partner = _i ? partner_create() : NULL;
    int counts[2] = {0};
    for (int round = 1; round <= 300; round++) {
        partner_share(partner, count_half, counts);
        ck_assert(counts[0] == round && counts[1] == round);
    }
}

START_TEST(depth_is_signed_in_a_concave_polygon) {
    const Point corners[] = {{0, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {0, 4}, {0, 0}};
    ck_assert_double_eq(polygon_depth(corners, 7, (Point){0.5, 3}), 0.5);
    ck_assert_double_eq(polygon_depth(corners, 7, (Point){3, 3}), -1);
}

START_TEST(a_setting_keeps_its_value_when_refused) {
    const Setting table[] = {{"learning_rate", SETTING_AUTOMATIC, 0, "auto", "", 0.1, 1, NULL},
                             {0}};
    const Setting *row = settings_find(table, "Learning-Rate");
    double rate = 5;
    Error error;
    settings_reset(table, &rate);
    ck_assert_double_eq(rate, SETTING_AUTO);
    assert_ok(setting_parse(row, &rate, "0.3", &error));
    assert_fails(setting_parse(row, &rate, "nan", &error), STATUS_INVALID, "from 0.1 to 1");
    AUTO_FREE char *text = setting_format(row, &rate);
    ck_assert_str_eq(text, "0.3");
}

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, every_spelling_of_a_time_is_the_same_time);
    tcase_add_test(tests, doubtful_times_are_refused);
    tcase_add_test(tests, a_written_time_reads_back);
    tcase_add_test(tests, names_fold_across_case_spaces_and_normalisation);
    tcase_add_test(tests, a_message_is_one_line_of_utf8);
    tcase_add_test(tests, a_cut_record_fails_and_reads_as_zeros);
    tcase_add_test(tests, a_pool_reports_the_first_failure_and_runs_all_before_it_once);
    tcase_add_loop_test(tests, endless_urgent_work_does_not_stop_a_pool_of_any_size, 1, 4);
    tcase_add_loop_test(tests, each_half_of_a_shared_job_runs_once_before_it_returns, 0, 2);
    tcase_add_test(tests, depth_is_signed_in_a_concave_polygon);
    tcase_add_test(tests, a_setting_keeps_its_value_when_refused);
}
