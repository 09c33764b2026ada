/* Teaches some sequences and tests on others, by one method or by all. */
#include "base/text.h"
#include "eval/commands.h"
#include "eval/learner.h"
#include "eval/output.h"

static Status test_all(const Job *job, const Learner *learner, json_t *tests, Error *error) {
    const Corpus *corpus = learner->supplies.corpus;
    for (size_t i = job->options->operands.count; i < corpus->sequence_count; i++) {
        Score score = {0};
        TRY(learner_test(learner, corpus->sequences[i].frames, &score, error));
        json_array_append_new(
            tests,
            json_pack("{ss sI sI sI sf}", "sequence", corpus->sequences[i].dataset->name, "frames",
                      (json_int_t)score.frames, "right", (json_int_t)score.right, "answered",
                      (json_int_t)score.answered, "accuracy", score_accuracy(score)));
    }
    return STATUS_OK;
}

static Status try_method(const Job *job, Supplies supplies, const char *name,
                         LearnSettings settings, json_t *results, Error *error) {
    const Options *options = job->options;
    AUTO(Learner) *learner = learner_create(supplies, &settings);
    double started = clock_seconds();
    for (size_t i = 0; i < options->operands.count; i++)
        TRY(learner_teach_in_batches(learner, supplies.corpus->sequences[i].frames,
                                     options->batches, job->progress, error));
    double taught = clock_seconds();
    AUTO(json_t) *tests = json_array();
    TRY(test_all(job, learner, tests, error));
    const ModelView *view = model_view(learner->model);
    json_array_append_new(results, json_pack("{ss sI sI sf sf sO}", "method", name,
                                             "support_vectors", (json_int_t)view->vector_count,
                                             "frames_stored", (json_int_t)view->frame_count,
                                             "teach_seconds", taught - started, "test_seconds",
                                             clock_seconds() - taught, "tests", tests));
    return STATUS_OK;
}

static void print_table(const json_t *results) {
    printf("%-17s  %7s  %7s  %10s  %s\n", "method", "vectors", "% right", "% answered",
           "tested on");
    size_t i, j;
    const json_t *result, *test;
    json_array_foreach(results, i, result) {
        json_array_foreach(json_object_get(result, "tests"), j, test) {
            AUTO_FREE char *name = text_copy(json_string_value(json_object_get(test, "sequence")));
            text_make_printable(name);
            printf("%-17s  %7.0f  %7.1f  %10.1f  %s\n",
                   json_string_value(json_object_get(result, "method")),
                   output_number(result, "support_vectors"), output_number(test, "accuracy"),
                   100 * output_number(test, "answered") / output_number(test, "frames"), name);
        }
    }
}

static Status compare_methods(const Job *job, const Corpus *corpus, json_t *results, Error *error) {
    const Options *options = job->options;
    AUTO(Matrix) *matrix = NULL;
    TRY(matrix_create(corpus, NULL, job, &matrix, error));
    progress_begin(job->progress, "Teaching batches",
                   CONTENDER_COUNT * options->operands.count * options->batches);
    for (Contender contender = 0; contender < CONTENDER_COUNT; contender++)
        TRY(try_method(job, (Supplies){corpus, matrix, job->pool}, contender_name(contender),
                       contender_settings(contender, &options->learn), results, error));
    return STATUS_OK;
}

static Status run(const Job *job, Error *error) {
    const Options *options = job->options;
    AUTO(Corpus) *corpus = NULL;
    AUTO(json_t) *results = json_array();
    if (options->compare)
        TRY(contender_check(&options->learn, error));
    TRY(corpus_read(job, &corpus, error));
    TRY(corpus_describe(corpus, job, error));
    if (options->compare) {
        TRY(compare_methods(job, corpus, results, error));
    } else {
        AUTO_FREE char *name = setting_format(settings_find(learn_settings, "method"), options);
        progress_begin(job->progress, "Teaching batches",
                       options->operands.count * options->batches);
        TRY(try_method(job, (Supplies){corpus, NULL, job->pool}, name, options->learn, results,
                       error));
    }
    AUTO(json_t) *whole =
        json_pack("{ss sO}", "recipe", recipe_text(corpus->recipe), "results", results);
    if (options->json)
        output_json(stdout, whole);
    else
        print_table(results);
    return STATUS_OK;
}

static const Setting run_options[] = {
    {"compare", SETTING_SWITCH, offsetof(Options, compare), "false",
     .help = "Run the paper's four methods, as the paper command does, and then the default."},
    {"json", SETTING_SWITCH, offsetof(Options, json), "false", .help = "Print JSON."},
    {0},
};

const Command run_command = {
    .name = "run",
    .operands = "SEQUENCE... --test SEQUENCE...",
    .summary = "Teach some sequences in turn, and test on others.",
    .tables = {run_options, corpus_options, learn_settings, common_options},
    .features = "robust",
    .takes_tests = true,
    .run = run,
};
