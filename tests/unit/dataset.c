#include "unit.h"

#include "base/text.h"
#include "dataset/dataset.h"
#include "dataset/labels.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each test runs in a scratch folder of its own, from which real data must still be found. */
static void enter_scratch(void) {
    AUTO_FREE char *shared = realpath(getenv("TOPOS_SHARED") ?: SOURCE_ROOT "/../shared", NULL);
    if (shared)
        setenv("TOPOS_SHARED", shared, true);
    char folder[] = "/tmp/topos-dataset-XXXXXX";
    ck_assert(mkdtemp(folder) && !chdir(folder));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void leave_scratch(void) {
    AUTO_FREE char *folder = getcwd(NULL, 0);
    ck_assert(strstr(folder, "/topos-dataset-") &&
              !nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
}

static const char *write_file(const char *path, const char *text) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        AUTO_FREE char *folder = text_format("%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && !fclose(file));
    return path;
}

static const char *const manifests[] = {
    "file,place,time,x,y,theta\na/1.jpg,\"Küche, alt\",10.5,1.5,-2.125,0.25\nb/2.jpg,hall,,,,\n",
    "\xEF\xBB\xBF"
    "File;PLACE;Time;X;Y;Theta\r\na\\1.jpg;Küche, alt;10,5;1,5;-2,125;0,25\r\nb\\2.jpg;hall\r\n",
    "Run \"A\", 5\" lens\n\nplace\tnote\tfile\ty\tx\ttheta\ttime\n\t\t\n"
    " Küche, alt \t\ta/1.jpg\t-2.125\t1.5\t.25\t0:10.5\nhall\t\"two\nlines\"\tb/2.jpg",
    "file,place,time,x,y,theta,\r\"a/1.jpg\",\"Küche, alt\",1970-01-01T00:00:10.5Z,\"1,5\","
    "\"-2,125\",\"0,25\",\r,,,\rfile,place,time,x,y,theta\rb/2.jpg,hall\r",
};

START_TEST(every_form_of_a_manifest_gives_the_same_samples) {
    Error error;
    AUTO(Dataset) *set = NULL;
    assert_ok(dataset_read(write_file("site/walk.csv", manifests[_i]), &set, &error));
    ck_assert_str_eq(set->name, "walk");
    ck_assert_uint_eq(set->count, 2);
    const Sample *first = set->samples, *second = first + 1;
    ck_assert_str_eq(first->path, "site/a/1.jpg");
    ck_assert_str_eq(first->name, "a/1.jpg");
    ck_assert_str_eq(first->place, "Küche, alt");
    ck_assert_int_eq(first->time, 10500000);
    ck_assert(first->pose.x == 1.5 && first->pose.y == -2.125 && first->pose.theta == 0.25);
    ck_assert_str_eq(second->place, "hall");
    ck_assert(second->time == TIME_NONE && !second->pose.known);
}

static const char *const bad_manifests[][2] = {
    {"file,place\na.jpg,K\xFC"
     "che\n",
     "m.csv is not UTF-8"},
    {"a.jpg,hall\n", "such as \"file,place\""},
    {"file,place\n", "no rows"},
    {"file,place\r\n\r\na.jpg,\r\n", "line 3: it has no place"},
    {"file,place,x,y\na.jpg,hall,1,5,2,5\n", "line 2: it has 6 cells"},
    {"file,place,x,y\na.jpg,hall,\"1,500\",2\n", "thousands or a fraction"},
    {"file,place,x,y\na.jpg,hall,1,\n", "both x and y"},
    {"file,place,note\na.jpg,hall,\"oh\nb.jpg,hall\n", "line 2: a quote is never closed"},
    {"file,place\na.jpg,\"hall\nb.jpg,\"lab\"\n", "is a quote missing"},
    {"file,place,Place\na.jpg,hall,lab\n", "two columns named place"},
    {"file,place,time\na.jpg,hall,01/02/2027\n", "not a time"},
};

START_TEST(a_doubtful_manifest_is_refused_with_its_cause) {
    Error error;
    Dataset *set;
    assert_fails(dataset_read(write_file("m.csv", bad_manifests[_i][0]), &set, &error),
                 STATUS_INVALID, bad_manifests[_i][1]);
}

START_TEST(a_folder_is_read_in_number_order_without_its_litter) {
    const char *pictures[] = {"hall/f2.JPG", "hall/f10.jpeg", "lab/day/1.png", "lab/z.heic"};
    const char *litter[] = {".DS_Store",  "hall/._f2.JPG",       "hall/Thumbs.db",
                            "README.txt", "__MACOSX/hall/a.jpg", "lab/.cache/1.png"};
    mkdir("site", 0700);
    ck_assert(!chdir("site"));
    for (size_t i = 0; i < COUNT_OF(pictures); i++)
        write_file(pictures[i], "");
    for (size_t i = 0; i < COUNT_OF(litter); i++)
        write_file(litter[i], "");
    ck_assert(!symlink("..", "lab/loop") && !chdir(".."));

    Error error;
    AUTO(Dataset) *set = NULL;
    assert_ok(dataset_read("site/", &set, &error));
    ck_assert_str_eq(set->name, "site");
    ck_assert_uint_eq(set->count, COUNT_OF(pictures));
    for (size_t i = 0; i < set->count; i++) {
        ck_assert_str_eq(set->samples[i].name, pictures[i]);
        ck_assert_str_eq(set->samples[i].place, i < 2 ? "hall" : "lab");
        ck_assert(!access(set->samples[i].path, R_OK));
    }
}

START_TEST(a_picture_outside_every_place_is_named_unless_labels_are_optional) {
    Error error;
    AUTO(Dataset) *set = NULL;
    write_file("site/hall/1.jpg", "");
    write_file("site/stray.jpg", "");
    assert_fails(dataset_read("site", &set, &error), STATUS_INVALID, "site/stray.jpg has no place");
    assert_ok(dataset_read_unlabelled("site", &set, &error));
    ck_assert(set->count == 2 && !set->samples[1].place);
}

START_TEST(idol_names_give_room_time_and_pose) {
    write_file("dum_sunny1/png/t20.5_rKT_x1.5_y-2_a0.25.png", "");
    write_file("dum_sunny1/png/t20.25_x0_y0_a0_rCR.png", "");
    Error error;
    AUTO(Dataset) *set = NULL;
    assert_ok(dataset_read("dum_sunny1", &set, &error));
    const Sample *last = &set->samples[1];
    ck_assert_str_eq(set->samples[0].place, "CR");
    ck_assert_str_eq(last->place, "KT");
    ck_assert(last->time == 20500000 && last->pose.y == -2 && last->pose.theta == 0.25);
}

START_TEST(a_cold_sequence_is_read_from_its_list) {
    write_file("seq1/localization/places.lst", "t7.5_x1_y2_a3.jpeg CR-A\r\n\r\n");
    write_file("seq1/omni_cam/t7.5_x1_y2_a3.jpeg", "");
    Error error;
    AUTO(Dataset) *set = NULL;
    assert_ok(dataset_read("seq1", &set, &error));
    ck_assert(set->count == 1 && set->samples->time == 7500000 && set->samples->pose.y == 2);
    ck_assert_str_eq(set->samples->path, "seq1/std_cam/t7.5_x1_y2_a3.jpeg");
    ck_assert_str_eq(set->samples->place, "CR-A");
}

START_TEST(a_real_cold_list_is_read_whole) {
    AUTO_FREE char *list =
        unit_shared_path("data/label-files/cold-freiburg-seq1_cloudy1-places.lst");
    if (!list)
        return;
    ck_assert(!mkdir("localization", 0700) && !symlink(list, "localization/places.lst"));
    Error error;
    AUTO(Dataset) *set = NULL;
    assert_ok(dataset_read(".", &set, &error));
    ck_assert_uint_eq(set->count, 1459);
    ck_assert_str_eq(set->samples[70].place, "PA-A");
    ck_assert_int_eq(set->samples[1458].time, 1152887257779951);
    ck_assert_double_eq(set->samples[1458].pose.x, -0.561081);
}

START_TEST(ranges_count_from_the_start_and_leave_gaps_unlabelled) {
    const Time start = 1798884000 * TIME_SECOND;
    write_file("r.csv", "start,end,place\n1:00,0:01:30.5,lab\n0,20,hall\n5,10,Hall\n"
                        "2027-01-02T10:02:00Z,1798884130,yard\n");
    Error error;
    AUTO(Ranges) *ranges = NULL;
    assert_ok(ranges_read("r.csv", start, &ranges, &error));
    const struct {
        double seconds;
        const char *place;
    } cases[] = {{-1, NULL},  {0, "hall"},  {15, "Hall"},  {20, NULL},
                 {90, "lab"}, {90.5, NULL}, {125, "yard"}, {130, NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_pstr_eq(ranges_place(ranges, start + (Time)(cases[i].seconds * TIME_SECOND)),
                          cases[i].place);
}

START_TEST(ranges_that_contradict_are_refused) {
    Error error;
    Ranges *ranges;
    write_file("r.csv", "start,end,place\n0,20,hall\n1,2,hall\n19,30,lab\n");
    assert_fails(ranges_read("r.csv", 0, &ranges, &error), STATUS_INVALID, "line 4 starts \"lab\"");
    write_file("r.csv", "start,end,place\n20,10,hall\n");
    assert_fails(ranges_read("r.csv", 0, &ranges, &error), STATUS_INVALID, "not after its start");
}

START_TEST(a_track_turns_the_short_way_and_does_not_bridge_a_lost_stretch) {
    write_file("p.csv", "time,x,y,theta\n2,1,2,-3\n1,0,0,3\n12,9,2,0\n60,9.1,2,0\n");
    Error error;
    AUTO(Track) *track = NULL;
    assert_ok(track_read("p.csv", 0, &track, &error));
    Pose pose = track_pose(track, 1500000);
    ck_assert(pose.known && pose.x == 0.5 && pose.y == 1);
    ck_assert_double_eq_tol(fabs(pose.theta), M_PI, 1e-9);
    ck_assert(!track_pose(track, 0).known && !track_pose(track, 61 * TIME_SECOND).known);
    ck_assert(!track_pose(track, 7 * TIME_SECOND).known);
    ck_assert(track_pose(track, 30 * TIME_SECOND).known &&
              track_pose(track, 60 * TIME_SECOND).known);
}

START_TEST(the_margin_is_kept_between_places_but_not_at_outer_walls) {
    write_file("rooms.json",
               "\xEF\xBB\xBF{\"margin\": 0.25, \"rooms\": ["
               "{\"place\": \"hall\", \"polygon\": [[0,0],[2,0],[2,4],[0,4]]},"
               "{\"place\": \"Hall\", \"polygon\": [[2,0],[4,0],[4,4],[2,4]]},"
               "{\"place\": \"lab\", \"polygon\": [[4,0],[8,0],[8,4],[4,4],[4,0]]}]}");
    Error error;
    AUTO(Rooms) *rooms = NULL;
    assert_ok(rooms_read("rooms.json", &rooms, &error));
    for (int step = -20; step < 180; step++) {
        double x = step * 0.05 + 0.01;
        const char *place = rooms_place(rooms, (Point){x, 0.1});
        const char *expected = x > 0 && x < 3.75 ? "hall" : x > 4.25 && x < 8 ? "lab" : NULL;
        AUTO_FREE char *folded = place ? text_fold(place) : NULL;
        ck_assert_pstr_eq(folded, expected);
    }
}

START_TEST(a_faulty_floor_plan_is_refused_with_its_cause) {
    const char *cases[][2] = {
        {"{\"rooms\": [],\n}", "line 2"},
        {"{\"rooms\": [], \"margn\": 1}", "margn"},
        {"{\"rooms\": [{\"place\": \"a\", \"polygon\": [[0,0],[1,1]]}]}", "3 or more"},
        {"{\"rooms\": [{\"place\": \"a\", \"polygon\": [[0,0],[1,1],[1,5,2]]}]}", "corner 3"},
    };
    Error error;
    Rooms *rooms;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(rooms_read(write_file("r.json", cases[i][0]), &rooms, &error), STATUS_INVALID,
                     cases[i][1]);
}

void unit_add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
    tcase_add_loop_test(tests, every_form_of_a_manifest_gives_the_same_samples, 0,
                        COUNT_OF(manifests));
    tcase_add_loop_test(tests, a_doubtful_manifest_is_refused_with_its_cause, 0,
                        COUNT_OF(bad_manifests));
    tcase_add_test(tests, a_folder_is_read_in_number_order_without_its_litter);
    tcase_add_test(tests, a_picture_outside_every_place_is_named_unless_labels_are_optional);
    tcase_add_test(tests, idol_names_give_room_time_and_pose);
    tcase_add_test(tests, a_cold_sequence_is_read_from_its_list);
    tcase_add_test(tests, a_real_cold_list_is_read_whole);
    tcase_add_test(tests, ranges_count_from_the_start_and_leave_gaps_unlabelled);
    tcase_add_test(tests, ranges_that_contradict_are_refused);
    tcase_add_test(tests, a_track_turns_the_short_way_and_does_not_bridge_a_lost_stretch);
    tcase_add_test(tests, the_margin_is_kept_between_places_but_not_at_outer_walls);
    tcase_add_test(tests, a_faulty_floor_plan_is_refused_with_its_cause);
}
