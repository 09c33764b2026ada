#include "eval/summary.h"

#include "base/ids.h"

#include <math.h>
#include <sodium.h>

enum {
    PICTURES = 8
};

/* One figure of one trial; what `index` counts is up to the function. */
typedef double Figure(const Experiment *experiment, size_t ordering, Contender contender,
                      size_t index);

static double vectors_at(const Experiment *experiment, size_t ordering, Contender contender,
                         size_t step) {
    return experiment_trial(experiment, ordering, contender)->vector_counts[step];
}

static double accuracy_at(const Experiment *experiment, size_t ordering, Contender contender,
                          size_t index) {
    return score_accuracy(experiment_trial(experiment, ordering, contender)->scores[index]);
}

static double vectors_from(const Experiment *experiment, size_t ordering, Contender contender,
                           size_t stage) {
    const Trial *trial = experiment_trial(experiment, ordering, contender);
    size_t count = 0;
    for (size_t i = 0; i < trial->vector_count; i++)
        count += experiment_origin(experiment, ordering, trial->vectors[i]) == stage;
    return count;
}

/* The figure's mean and sample deviation at `count` indexes, `stride` apart from `first` on. */
static json_t *series(const Experiment *experiment, Contender contender, Figure *figure,
                      size_t first, size_t stride, size_t count) {
    json_t *means = json_array(), *deviations = json_array();
    size_t orderings = experiment->protocol->ordering_count;
    for (size_t index = first; count--; index += stride) {
        double mean = 0, squares = 0;
        for (size_t i = 0; i < orderings; i++)
            mean += figure(experiment, i, contender, index) / orderings;
        for (size_t i = 0; i < orderings; i++)
            squares += pow(figure(experiment, i, contender, index) - mean, 2);
        json_array_append_new(means, json_real(mean));
        json_array_append_new(deviations,
                              json_real(orderings > 1 ? sqrt(squares / (orderings - 1)) : 0));
    }
    return json_pack("{so so}", "mean", means, "deviation", deviations);
}

static json_t *summarise_contender(const Experiment *experiment, Contender contender) {
    const Protocol *protocol = experiment->protocol;
    size_t checkpoints = experiment->step_count / experiment->steps_between;
    json_t *accuracy = json_array();
    for (size_t test = 0; test < protocol->test_count; test++)
        json_array_append_new(accuracy, series(experiment, contender, accuracy_at, test,
                                               protocol->test_count, checkpoints));
    return json_pack("{ss so so so}", "method", contender_name(contender), "vectors",
                     series(experiment, contender, vectors_at, 0, 1, experiment->step_count),
                     "accuracy", accuracy, "origins",
                     series(experiment, contender, vectors_from, 0, 1, protocol->stage_count));
}

static json_t *list_names(const Experiment *experiment, const Frames *frames, size_t count) {
    json_t *names = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(names, json_string(experiment_name(experiment, frames[i])));
    return names;
}

json_t *summary_of_experiment(const Experiment *experiment) {
    const Protocol *protocol = experiment->protocol;
    json_t *orderings = json_array(), *methods = json_array();
    for (size_t i = 0; i < protocol->ordering_count; i++) {
        const Ordering *ordering = &protocol->orderings[i];
        json_array_append_new(
            orderings,
            json_pack("{so so}", "taught",
                      list_names(experiment, ordering->stages, protocol->stage_count), "tested",
                      list_names(experiment, ordering->tests, protocol->test_count)));
    }
    for (Contender contender = 0; contender < CONTENDER_COUNT; contender++)
        json_array_append_new(methods, summarise_contender(experiment, contender));
    return json_pack("{sI sb so so}", "lightings", (json_int_t)protocol->lightings, "halved",
                     protocol->halved, "orderings", orderings, "methods", methods);
}

json_t *summary_of_timings(const Timing *timings) {
    json_t *rows = json_array();
    for (Contender contender = 0; contender < CONTENDER_COUNT; contender++) {
        const Timing *timing = &timings[contender];
        json_array_append_new(
            rows, json_pack("{ss sI sI sf sf sf}", "method", contender_name(contender), "frames",
                            (json_int_t)timing->frames, "vectors", (json_int_t)timing->vectors,
                            "step_seconds", timing->step_seconds, "cold_seconds",
                            timing->cold_seconds, "predict_seconds", timing->predict_seconds));
    }
    return rows;
}

/* The frames of the first ordering, as the map shows them. */
typedef struct {
    const Experiment *experiment;
    const Frames *stages;
    size_t stage_count;
    bool posed; /* if not, x counts a sequence's frames and y the sequences */
} Map;

static json_t *position(const Map *map, FrameId frame) {
    size_t stage = experiment_origin(map->experiment, 0, frame);
    Pose pose = map->experiment->corpus->entries[frame].sample->pose;
    if (map->posed)
        return json_pack("[ff]", pose.x, pose.y);
    json_int_t index = frame - map->stages[stage].ids[0];
    return json_pack("[II]", index + 1, (json_int_t)stage + 1);
}

static json_t *list_paths(const Map *map) {
    json_t *paths = json_array();
    for (size_t stage = 0; stage < map->stage_count; stage++) {
        json_t *path = json_array();
        for (size_t i = 0; i < map->stages[stage].count; i++)
            json_array_append_new(path, position(map, frames_at(map->stages[stage], i)));
        json_array_append_new(paths, path);
    }
    return paths;
}

/* For each stage, the positions of the contender's final vectors from it. */
static json_t *list_vectors(const Map *map, Contender contender) {
    const Trial *trial = experiment_trial(map->experiment, 0, contender);
    json_t *stages = json_array();
    for (size_t stage = 0; stage < map->stage_count; stage++)
        json_array_append_new(stages, json_array());
    for (size_t i = 0; i < trial->vector_count; i++) {
        size_t stage = experiment_origin(map->experiment, 0, trial->vectors[i]);
        json_array_append_new(json_array_get(stages, stage), position(map, trial->vectors[i]));
    }
    return stages;
}

static Status add_picture(const Map *map, FrameId frame, json_t *pictures, Error *error) {
    __attribute__((cleanup(description_clear))) Description description = {0};
    TRY(corpus_thumbnail(map->experiment->corpus, frame, &description, error));
    size_t size =
        sodium_base64_encoded_len(description.thumbnail.size, sodium_base64_VARIANT_ORIGINAL);
    AUTO_FREE char *text = NEW(char, size);
    sodium_bin2base64(text, size, description.thumbnail.data, description.thumbnail.size,
                      sodium_base64_VARIANT_ORIGINAL);
    const Sample *sample = map->experiment->corpus->entries[frame].sample;
    json_array_append_new(pictures,
                          json_pack("{ss ss so ss}", "name", sample->name, "place", sample->place,
                                    "at", position(map, frame), "jpeg", text));
    return STATUS_OK;
}

/* Evenly spaced among the first stage's frames that the paper's method kept to the end. */
static Status add_pictures(const Map *map, json_t *pictures, Error *error) {
    const Trial *trial = experiment_trial(map->experiment, 0, CONTENDER_MEMORY_CONTROLLED);
    size_t total = trial->vector_count, count = 0;
    AUTO_FREE FrameId *oldest = NEW(FrameId, total);
    for (size_t i = 0; i < total; i++)
        if (experiment_origin(map->experiment, 0, trial->vectors[i]) == 0)
            oldest[count++] = trial->vectors[i];
    qsort(oldest, count, sizeof *oldest, ids_compare);
    size_t shown = count < PICTURES ? count : PICTURES;
    for (size_t i = 0; i < shown; i++)
        TRY(add_picture(map, oldest[(2 * i + 1) * count / (2 * shown)], pictures, error));
    return STATUS_OK;
}

Status summary_of_map(const Experiment *experiment, json_t **out, Error *error) {
    const Protocol *protocol = experiment->protocol;
    Map map = {experiment, protocol->orderings[0].stages, protocol->stage_count, true};
    for (size_t stage = 0; stage < map.stage_count; stage++)
        for (size_t i = 0; i < map.stages[stage].count; i++)
            map.posed &=
                experiment->corpus->entries[frames_at(map.stages[stage], i)].sample->pose.known;
    AUTO(json_t) *pictures = json_array();
    TRY(add_pictures(&map, pictures, error));
    json_t *vectors = json_object();
    for (Contender contender = 0; contender < CONTENDER_COUNT; contender++)
        json_object_set_new(vectors, contender_name(contender), list_vectors(&map, contender));
    *out = json_pack("{sb so so sO}", "posed", map.posed, "paths", list_paths(&map), "vectors",
                     vectors, "pictures", pictures);
    return STATUS_OK;
}
