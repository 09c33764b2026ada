/* Films the simulated building as IDOL2 was filmed: two robots, by three lightings, by four runs,
 * of which the last two are six months after the others. */
#include "base/clock.h"
#include "base/text.h"
#include "eval/building/render.h"
#include "eval/building/sensor.h"
#include "eval/building/walk.h"
#include "eval/commands.h"
#include "eval/output.h"
#include "image/image.h"

#include <fnmatch.h>
#include <string.h>

#define FIRST_DAY (INT64_C(1772409600) * TIME_SECOND) /* 2 March 2026 */
#define HOUR (3600 * TIME_SECOND)
#define FRAME_NAME "%05zu.jpg"

enum {
    RUNS = 4,
    SEQUENCES = 2 * LIGHTING_COUNT * RUNS,
    FRAMES_PER_SECOND = 5,
    JPEG_QUALITY = 85,
};

static const struct {
    const char *name;
    float height, tilt;
} robots[] = {{"tall", 0.98F, 0}, {"short", 0.36F, 0.12F}};

static const struct {
    const char *name;
    int hour;
} lightings[LIGHTING_COUNT] = {[LIGHTING_CLOUDY] = {"cloudy", 13},
                               [LIGHTING_NIGHT] = {"night", 22},
                               [LIGHTING_SUNNY] = {"sunny", 9}};

typedef struct {
    char name[32];
    int robot;
    Day day;
    Time start;
} Recording;

typedef struct {
    const Job *job;
    const Recording *recording;
    const Textures *textures;
    const Scene *scene;
    const Pose *poses;
    const char *folder;
} Shoot;

static Recording plan_recording(int index, uint64_t seed) {
    int run = index % RUNS, lighting = index / RUNS % LIGHTING_COUNT;
    Recording recording = {.robot = index / RUNS / LIGHTING_COUNT};
    snprintf(recording.name, sizeof recording.name, "%s_%s%d", robots[recording.robot].name,
             lightings[lighting].name, run + 1);
    recording.day =
        (Day){lighting, run >= RUNS / 2, random_next(&(Random){seed * SEQUENCES + index})};
    int day = 183 * recording.day.later + 4 * lighting + 2 * recording.robot + run % 2;
    recording.start = FIRST_DAY + (24 * day + lightings[lighting].hour) * HOUR;
    return recording;
}

static Status shoot_frame(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Shoot *shoot = context;
    int width = shoot->job->options->width, height = width * 3 / 4, robot = shoot->recording->robot;
    AUTO_FREE Colour *light = memory_resize(NULL, width * height, sizeof(Colour));
    AUTO_FREE uint8_t *rgb = NEW(uint8_t, 3 * width * height);
    Random random = {shoot->recording->day.seed << 24 ^ index};
    float shake = random_between(&random, -0.006, 0.006);
    Viewpoint viewpoint = {shoot->poses[index], robots[robot].height, robots[robot].tilt + shake};
    render_view(shoot->scene, shoot->textures, viewpoint, width, height, light);
    sensor_capture(light, width, height, &random, rgb);

    AUTO_BUFFER jpeg = {0};
    AUTO_FREE char *name = text_format(FRAME_NAME, index + 1);
    TRY(image_write_jpeg(rgb, width, height, JPEG_QUALITY, &jpeg, error));
    TRY(output_write(shoot->folder, name, output_buffer, &jpeg, error));
    progress_advance(shoot->job->progress, 1);
    return STATUS_OK;
}

static void write_manifest(FILE *file, const void *content) {
    const Shoot *shoot = content;
    fputs("file,place,time,x,y,theta\n", file);
    for (size_t i = 0; i < (size_t)shoot->job->options->frames; i++) {
        Pose pose = shoot->poses[i];
        char time[TIME_TEXT_SIZE];
        time_format(shoot->recording->start + (Time)i * TIME_SECOND / FRAMES_PER_SECOND, time);
        fprintf(file, "%s/" FRAME_NAME ",%s,%s,%.3f,%.3f,%.3f\n", shoot->recording->name, i + 1,
                rooms[plan_room_at(pose.x, pose.y)].name, time, pose.x, pose.y, pose.theta);
    }
}

static Status shoot_sequence(const Job *job, const Textures *textures, const Recording *recording,
                             Error *error) {
    const Options *options = job->options;
    AUTO_FREE char *folder = text_format("%s/%s", options->operands.items[0], recording->name);
    AUTO_FREE char *manifest = text_format("%s.csv", recording->name);
    TRY(output_make_folder(folder, error));

    AUTO(Scene) *scene = scene_create(recording->day);
    /* Small pictures cannot show fine shadows. */
    scene_light(scene, recording->day, 0.04F + 24.0F / options->width);
    AUTO_FREE Pose *poses = walk_create(recording->day.seed + 1, options->frames);
    Shoot shoot = {job, recording, textures, scene, poses, folder};
    TRY(pool_run(job->pool, options->frames, shoot_frame, &shoot, error));
    return output_write(options->operands.items[0], manifest, write_manifest, &shoot, error);
}

static void write_floor_plan(FILE *file, const void *content) {
    (void)content;
    fputs("{\"rooms\": [", file);
    for (const Room *room = rooms; room < rooms + ROOM_COUNT; room++) {
        float west = room->low[0], south = room->low[1], east = room->high[0],
              north = room->high[1];
        fprintf(file,
                "%s\n  {\"place\": \"%s\", \"polygon\": [[%g, %g], [%g, %g], [%g, %g], [%g, %g]]}",
                room == rooms ? "" : ",", room->name, west, south, east, south, east, north, west,
                north);
    }
    fputs("\n]}\n", file);
}

/* Marks the recordings that any of the comma-separated shell patterns matches. */
static Status choose(const char *patterns, const Recording *recordings, bool *chosen,
                     Error *error) {
    AUTO_FREE char *copy = text_copy(patterns);
    for (char *rest = copy; rest;) {
        AUTO_FREE char *pattern = text_trim(strsep(&rest, ","));
        bool found = false;
        for (int i = 0; i < SEQUENCES; i++)
            if (!fnmatch(pattern, recordings[i].name, FNM_CASEFOLD))
                found = chosen[i] = true;
        if (!found)
            return error_set(error, STATUS_INVALID,
                             "no sequence matches \"%s\"; a name is tall or short, then _cloudy, "
                             "_night or _sunny, then 1 to 4",
                             pattern);
    }
    return STATUS_OK;
}

static Status simulate(const Job *job, Error *error) {
    const Options *options = job->options;
    if (options->operands.count > 1)
        return error_set(error, STATUS_INVALID, "simulate takes one folder, not %zu",
                         options->operands.count);
    Recording recordings[SEQUENCES];
    bool chosen[SEQUENCES] = {0};
    size_t frames = 0;
    for (int i = 0; i < SEQUENCES; i++)
        recordings[i] = plan_recording(i, options->seed);
    TRY(choose(options->sequences, recordings, chosen, error));
    for (int i = 0; i < SEQUENCES; i++)
        frames += chosen[i] * options->frames;

    TRY(output_make_folder(options->operands.items[0], error));
    AUTO(Textures) *textures = textures_create();
    progress_begin(job->progress, "Drawing frames", frames);
    for (int i = 0; i < SEQUENCES; i++)
        if (chosen[i])
            TRY(shoot_sequence(job, textures, &recordings[i], error));
    return output_write(options->operands.items[0], "rooms.json", write_floor_plan, NULL, error);
}

static const Setting simulate_options[] = {
    {"sequences", SETTING_TEXT, offsetof(Options, sequences), "*",
     .help = "Which sequences, as shell patterns with commas between: 'tall_cloudy1,*_night[12]'."},
    {"frames", SETTING_INTEGER, offsetof(Options, frames), "940",
     "Frames in a sequence. With fewer, the robot makes the same tour faster.", 10, .most = 99999},
    {"width", SETTING_INTEGER, offsetof(Options, width), "320",
     "Pixels across a picture; its height is three quarters of that.", 64, .most = 1920},
    {"seed", SETTING_INTEGER, offsetof(Options, seed), "1",
     "Chooses the paths, the weather and the small changes from day to day.", .most = 1e9},
    {0},
};

const Command simulate_command = {
    .name = "simulate",
    .operands = "FOLDER",
    .summary = "Film the simulated building: 24 sequences, their manifests, and rooms.json.",
    .tables = {simulate_options, common_options},
    .run = simulate,
};
