/* Chooses C and gamma by cross-validation, and then tau as the paper does: as large as loses at
 * most one point against the fixed-partition method.
 *
 * Neighbouring frames are nearly alike, so a random split would test on what was taught. Instead
 * the frames of each place in each sequence are cut into blocks of time, and a fold holds out every
 * fifth block. The choice moves on from sequence to sequence, so that a view held out of one run is
 * taught by another, as it would be in use. */
#include "base/arena.h"
#include "base/text.h"
#include "eval/commands.h"
#include "eval/learner.h"
#include "eval/output.h"

#include <math.h>

#define LARGEST_LOSS 1.0 /* points */
#define TIE 0.25         /* points: a smaller gain is chance */

enum {
    MOST_FOLDS = 5,
    FINER_TAUS = 7 /* between a tau and its double */
};

/* The automatic choices come first, and win ties. Gamma is in multiples of the automatic one. */
static const double costs[] = {100, 10, 1000, 1};
static const double gammas[] = {1, 0.5, 2, 0.25, 4, 0.125};
static const double taus[] = {0.002, 0.004, 0.008, 0.016, 0.032, 0.064, 0.128, 0.256, 0.5};

typedef struct {
    Frames *taught; /* from each sequence */
    Frames held_out;
} Fold;

typedef struct {
    LearnSettings settings;
    size_t right[MOST_FOLDS];
    atomic_size_t vectors; /* summed over the folds */
} Attempt;

typedef struct {
    const Job *job;
    Supplies supplies;
    Fold *folds;
    size_t fold_count;
    Attempt *attempts; /* being tried */
} Tuning;

static size_t *assign_folds(const Corpus *corpus, size_t blocks, size_t fold_count) {
    size_t *fold_of = NEW(size_t, corpus->count);
    for (size_t sequence = 0; sequence < corpus->sequence_count; sequence++) {
        Frames frames = corpus->sequences[sequence].frames;
        size_t total[MODEL_MAX_PLACES] = {0}, seen[MODEL_MAX_PLACES] = {0};
        for (size_t i = 0; i < frames.count; i++)
            total[corpus->entries[frames.ids[i]].place]++;
        for (size_t i = 0; i < frames.count; i++) {
            size_t place = corpus->entries[frames.ids[i]].place;
            fold_of[frames.ids[i]] =
                (seen[place]++ * blocks / total[place] + sequence) % fold_count;
        }
    }
    return fold_of;
}

static Fold make_fold(const Corpus *corpus, const size_t *fold_of, size_t number, Arena *arena) {
    FrameId *taught = ARENA_NEW(arena, FrameId, corpus->count);
    FrameId *held_out = ARENA_NEW(arena, FrameId, corpus->count);
    Fold fold = {ARENA_NEW(arena, Frames, corpus->sequence_count), {held_out, 0, 1}};
    for (size_t id = 0; id < corpus->count; id++) {
        Frames *frames = &fold.taught[corpus->entries[id].sequence];
        if (fold_of[id] == number) {
            held_out[fold.held_out.count++] = id;
            continue;
        }
        *frames = (Frames){frames->count ? frames->ids : taught, frames->count + 1, 1};
        *taught++ = id;
    }
    return fold;
}

static Status try_fold(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Tuning *tuning = context;
    Attempt *attempt = &tuning->attempts[index / tuning->fold_count];
    const Fold *fold = &tuning->folds[index % tuning->fold_count];
    size_t batches = attempt->settings.method == METHOD_BATCH ? 1 : tuning->job->options->batches;
    AUTO(Learner) *learner = learner_create(tuning->supplies, &attempt->settings);
    for (size_t i = 0; i < tuning->supplies.corpus->sequence_count; i++)
        TRY(learner_teach_in_batches(learner, fold->taught[i], batches, NULL, error));
    Score score = {0};
    TRY(learner_test(learner, fold->held_out, &score, error));
    attempt->right[index % tuning->fold_count] = score.right;
    attempt->vectors += model_view(learner->model)->vector_count;
    progress_advance(tuning->job->progress, 1);
    return STATUS_OK;
}

static double accuracy_of(const Tuning *tuning, const Attempt *attempt) {
    size_t right = 0;
    for (size_t fold = 0; fold < tuning->fold_count; fold++)
        right += attempt->right[fold];
    return 100.0 * right / tuning->supplies.corpus->count;
}

/* The points lost, plus their standard error over the folds. Without that margin, the largest tau
 * that passes would mostly be one that passed by luck. */
static double likely_loss(const Tuning *tuning, const Attempt *reference, const Attempt *attempt) {
    double loss = accuracy_of(tuning, reference) - accuracy_of(tuning, attempt), squares = 0;
    double folds = tuning->fold_count, fold_size = tuning->supplies.corpus->count / folds;
    for (size_t fold = 0; fold < tuning->fold_count; fold++)
        squares += pow(
            100 * ((double)reference->right[fold] - attempt->right[fold]) / fold_size - loss, 2);
    return loss + sqrt(squares / (folds - 1) / folds);
}

static Status try_all(Tuning *tuning, Attempt *attempts, size_t count, const char *title,
                      json_t *rows, Error *error) {
    static const char *const names[] = {"method", "C", "gamma", "tau", NULL};
    tuning->attempts = attempts;
    progress_begin(tuning->job->progress, title, count * tuning->fold_count);
    TRY(pool_run(tuning->job->pool, count * tuning->fold_count, try_fold, tuning, error));
    for (const Attempt *attempt = attempts; attempt < attempts + count; attempt++)
        json_array_append_new(
            rows,
            output_settings(&attempt->settings, names,
                            json_pack("{sf sf}", "accuracy", accuracy_of(tuning, attempt),
                                      "vectors", (double)attempt->vectors / tuning->fold_count)));
    return STATUS_OK;
}

/* Rounded, so that what is printed is what was tried. */
static double three_digits(double value) {
    AUTO_FREE char *text = text_format("%.3g", value);
    return strtod(text, NULL);
}

/* 0 if the kernel has no gamma. */
static Status find_automatic_gamma(const Tuning *tuning, LearnSettings settings, double *out,
                                   Error *error) {
    const Corpus *corpus = tuning->supplies.corpus;
    AUTO(Learner) *learner = learner_create(tuning->supplies, &settings);
    TRY(learner_teach(
        learner, frames_deal((Frames){corpus->ids, corpus->count, 1}, 0, 1 + corpus->count / 500),
        error));
    *out = recipe_cues(corpus->recipe).direct ? 0 : model_view(learner->model)->gamma;
    return STATUS_OK;
}

static Status tune_kernel(Tuning *tuning, LearnSettings *best, json_t *rows, Error *error) {
    Attempt attempts[COUNT_OF(costs) * COUNT_OF(gammas)] = {0};
    size_t count = 0;
    double automatic;
    TRY(find_automatic_gamma(tuning, *best, &automatic, error));
    for (size_t i = 0; i < (automatic > 0 ? COUNT_OF(gammas) : 1); i++)
        for (size_t j = 0; j < COUNT_OF(costs); j++) {
            LearnSettings *settings = &attempts[count++].settings;
            *settings = *best;
            settings->gamma = automatic > 0 ? three_digits(automatic * gammas[i]) : SETTING_AUTO;
            settings->cost = costs[j];
        }
    TRY(try_all(tuning, attempts, count, "Trying C and gamma", rows, error));
    const Attempt *winner = attempts;
    for (size_t i = 1; i < count; i++)
        if (accuracy_of(tuning, &attempts[i]) > accuracy_of(tuning, winner) + TIE)
            winner = &attempts[i];
    *best = winner->settings;
    return STATUS_OK;
}

/* Tries rising taus, and moves `best` on to each until one loses too much. */
static Status climb(Tuning *tuning, const double *values, size_t count, const Attempt *reference,
                    LearnSettings *best, json_t *rows, Error *error) {
    AUTO_FREE Attempt *attempts = NEW(Attempt, count);
    for (size_t i = 0; i < count; i++) {
        attempts[i].settings = contender_settings(CONTENDER_MEMORY_CONTROLLED, best);
        attempts[i].settings.tau = three_digits(values[i]);
    }
    TRY(try_all(tuning, attempts, count, "Trying tau", rows, error));
    for (size_t i = 0; i < count && likely_loss(tuning, reference, &attempts[i]) <= LARGEST_LOSS;
         i++)
        *best = attempts[i].settings;
    return STATUS_OK;
}

/* If even the smallest tau loses too much, `best` is left as the fixed-partition method. */
static Status tune_tau(Tuning *tuning, LearnSettings *best, json_t *rows, Error *error) {
    Attempt reference = {.settings = *best = contender_settings(CONTENDER_FIXED_PARTITION, best)};
    TRY(try_all(tuning, &reference, 1, "Trying fixed-partition", rows, error));
    double finer[FINER_TAUS];
    TRY(climb(tuning, taus, COUNT_OF(taus), &reference, best, rows, error));
    if (best->method != METHOD_MEMORY_CONTROLLED)
        return STATUS_OK;
    for (int i = 0; i < FINER_TAUS; i++)
        finer[i] = best->tau * (1 + (i + 1.0) / (FINER_TAUS + 1));
    return climb(tuning, finer, FINER_TAUS, &reference, best, rows, error);
}

static void print_value(const json_t *row, const char *key) {
    const char *text = json_string_value(json_object_get(row, key));
    if (text)
        printf("  %7s", text);
    else
        printf("  %7g", output_number(row, key));
}

static void print_settings(const char *title, const json_t *settings) {
    AUTO_FREE char *body = json_dumps(settings, JSON_REAL_PRECISION(6));
    printf("\n%s\n  %s\n ", title, body);
    const char *name;
    const json_t *value;
    json_object_foreach((json_t *)settings, name, value) {
        if (json_is_string(value))
            printf(" --%s '%s'", name, json_string_value(value));
        else
            printf(" --%s %g", name, json_number_value(value));
    }
    putchar('\n');
}

static void print_result(const json_t *result) {
    printf("%-17s  %7s  %7s  %7s  %7s  %7s\n", "method", "C", "gamma", "tau", "% right", "vectors");
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(result, "tried"), index, row) {
        printf("%-17s", json_string_value(json_object_get(row, "method")));
        print_value(row, "C");
        print_value(row, "gamma");
        print_value(row, "tau");
        printf("  %7.1f  %7.0f\n", output_number(row, "accuracy"), output_number(row, "vectors"));
    }
    print_settings("The best kernel, as a body for PUT and as options:",
                   json_object_get(result, "settings"));
    print_settings("With the paper's reduction, losing at most one point:",
                   json_object_get(result, "paper_settings"));
}

static Status search(Tuning *tuning, Error *error) {
    static const char *const kernel_names[] = {"C", "gamma", NULL};
    static const char *const paper_names[] = {"C", "gamma", "method", "reduction", "tau", NULL};
    const Options *options = tuning->job->options;
    LearnSettings best = contender_settings(CONTENDER_DEFAULT, NULL);
    best = contender_settings(CONTENDER_BATCH, &best);
    AUTO(json_t) *rows = json_array();
    TRY(tune_kernel(tuning, &best, rows, error));
    TRY(tune_tau(tuning, &best, rows, error));
    AUTO(json_t) *result = json_pack(
        "{so so sO}", "settings",
        output_settings(&best, kernel_names, json_pack("{ss}", "features", options->features)),
        "paper_settings",
        output_settings(&best, paper_names, json_pack("{ss}", "features", options->features)),
        "tried", rows);
    if (options->json)
        output_json(stdout, result);
    else
        print_result(result);
    return STATUS_OK;
}

static Status tune(const Job *job, Error *error) {
    AUTO(Corpus) *corpus = NULL;
    AUTO(Matrix) *matrix = NULL;
    AUTO_ARENA arena = {0};
    TRY(corpus_read(job, &corpus, error));
    if (corpus->place_count < 2)
        return error_set(error, STATUS_UNPROCESSABLE, "tuning needs frames of two places or more");
    TRY(corpus_describe(corpus, job, error));
    TRY(matrix_create(corpus, NULL, job, &matrix, error));

    size_t blocks = job->options->blocks, count = blocks < MOST_FOLDS ? blocks : MOST_FOLDS;
    Tuning tuning = {job, {corpus, matrix, NULL}, ARENA_NEW(&arena, Fold, count), count, NULL};
    AUTO_FREE size_t *fold_of = assign_folds(corpus, blocks, count);
    for (size_t i = 0; i < count; i++)
        tuning.folds[i] = make_fold(corpus, fold_of, i, &arena);
    return search(&tuning, error);
}

static const Setting tune_options[] = {
    {"blocks", SETTING_INTEGER, offsetof(Options, blocks), "5",
     "Blocks of time into which each place of each sequence is cut; each is held out once.", 2,
     .most = 10000},
    {"json", SETTING_SWITCH, offsetof(Options, json), "false", .help = "Print JSON."},
    {0},
};

const Command tune_command = {
    .name = "tune",
    .operands = "SEQUENCE...",
    .summary = "Choose C and gamma by cross-validation in blocks of time, and the paper's tau.",
    .tables = {tune_options, corpus_options, common_options},
    .features = "robust",
    .run = tune,
};
