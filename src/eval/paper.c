/* The two experiments and the timing comparison of Luo, Pronobis, Caputo and Jensfelt (2006). */
#include "base/text.h"
#include "eval/commands.h"
#include "eval/report.h"
#include "eval/summary.h"
#include "eval/tables.h"

#include <string.h>

enum {
    EXPERIMENTS = 2
};

static bool is_wanted(const Job *job, PaperPart part) {
    return job->options->only == PART_ALL || job->options->only == part;
}

/* No ordering mixes robots, so one robot's distances are all that need be held at a time. */
static Status run_robot(const Job *job, const Corpus *corpus, const Design *design, size_t robot,
                        Experiment *const *experiments, Error *error) {
    AUTO_FREE bool *chosen = NEW(bool, corpus->sequence_count);
    bool any = false;
    for (int i = 0; i < EXPERIMENTS; i++)
        any |= experiments[i] && experiment_choose(experiments[i], robot, chosen);
    if (!any)
        return STATUS_OK;
    AUTO(Matrix) *matrix = NULL;
    TRY(matrix_create(corpus, chosen, job, &matrix, error));
    for (int i = 0; i < EXPERIMENTS; i++) {
        AUTO_FREE char *title = text_format("Experiment %d, robot %zu of %zu, steps", i + 1,
                                            robot + 1, design->robot_count);
        if (experiments[i])
            TRY(experiment_run(experiments[i], robot, matrix, title, job, error));
    }
    return STATUS_OK;
}

static Status record_experiment(const Job *job, const Experiment *experiment, int number,
                                json_t *results, Error *error) {
    AUTO_FREE char *key = text_format("experiment%d", number);
    AUTO_FREE char *steps = text_format("%s-steps.csv", key);
    AUTO_FREE char *vectors = text_format("%s-vectors.csv", key);
    json_object_set_new(results, key, summary_of_experiment(experiment));
    TRY(output_write(job->options->out, steps, tables_write_steps, experiment, error));
    return output_write(job->options->out, vectors, tables_write_vectors, experiment, error);
}

static Status run_experiments(const Job *job, const Corpus *corpus, const Design *design,
                              json_t *results, Error *error) {
    size_t batches = job->options->batches;
    AUTO(Experiment) *first =
        is_wanted(job, PART_FIRST) ? experiment_create(corpus, &design->similar, batches, 1) : NULL;
    AUTO(Experiment) *second = is_wanted(job, PART_SECOND)
                                   ? experiment_create(corpus, &design->changing, batches, batches)
                                   : NULL;
    Experiment *experiments[EXPERIMENTS] = {first, second};
    for (size_t robot = 0; robot < design->robot_count; robot++)
        TRY(run_robot(job, corpus, design, robot, experiments, error));
    for (int i = 0; i < EXPERIMENTS; i++)
        if (experiments[i])
            TRY(record_experiment(job, experiments[i], i + 1, results, error));
    if (!first)
        return STATUS_OK;
    json_t *map;
    TRY(summary_of_map(first, &map, error));
    json_object_set_new(results, "map", map);
    return STATUS_OK;
}

static Status run_timing(const Job *job, const Corpus *corpus, const Design *design,
                         json_t *results, Error *error) {
    Timing timings[CONTENDER_COUNT];
    TRY(timing_compare(corpus, &design->changing, job, timings, error));
    json_object_set_new(results, "timing", summary_of_timings(timings));
    return output_write(job->options->out, "timing.csv", tables_write_timings, timings, error);
}

static json_t *describe_setup(const Job *job, const Corpus *corpus) {
    static const char *const names[] = {"C", "gamma", "tau", "errors_per_update", NULL};
    json_t *settings = output_settings(&job->options->learn, names, json_object());
    return json_pack("{ss ss ss sI sI sI sI so}", "title", job->options->title, "version",
                     PACKAGE_VERSION, "recipe", recipe_text(corpus->recipe), "sequences",
                     (json_int_t)corpus->sequence_count, "frames", (json_int_t)corpus->count,
                     "places", (json_int_t)corpus->place_count, "batches",
                     (json_int_t)job->options->batches, "settings", settings);
}

static Status reproduce(const Job *job, Report *report, Error *error) {
    const char *folder = job->options->out;
    AUTO(Corpus) *corpus = NULL;
    AUTO_ARENA arena = {0};
    Design design;
    if (!text_is_utf8(job->options->title, strlen(job->options->title)))
        return error_set(error, STATUS_INVALID, "the title is not UTF-8");
    TRY(contender_check(&job->options->learn, error));
    TRY(report_prepare(report, error));
    TRY(corpus_read(job, &corpus, error));
    TRY(design_create(corpus, job->options->orderings, &arena, &design, error));
    TRY(output_make_folder(folder, error));
    TRY(corpus_describe(corpus, job, error));

    AUTO(json_t) *results = describe_setup(job, corpus);
    TRY(run_experiments(job, corpus, &design, results, error));
    if (is_wanted(job, PART_TIMING))
        TRY(run_timing(job, corpus, &design, results, error));
    report->results = results;
    TRY(output_write(folder, "results.json", output_json, results, error));
    TRY(output_write(folder, "report.html", report_write, report, error));
    printf("%s/report.html\n", folder);
    return STATUS_OK;
}

static Status paper(const Job *job, Error *error) {
    Report report = {0};
    Status status = reproduce(job, &report, error);
    buffer_clear(&report.library);
    return status;
}

static const char *const parts[] = {"all", "1", "2", "timing", NULL};

static const Setting paper_options[] = {
    {"out", SETTING_TEXT, offsetof(Options, out), "topos-report",
     .help = "The folder for report.html, results.json and the CSV files."},
    {"title", SETTING_TEXT, offsetof(Options, title), "",
     .help = "What the data is, for the top of the report."},
    {"only", SETTING_CHOICE, offsetof(Options, only), "all",
     "Run just one experiment, or just the timing.", .choices = parts},
    {"orderings", SETTING_INTEGER, offsetof(Options, orderings), "1000",
     "At most this many orderings for each experiment.", 1, .most = 1e6},
    {0},
};

const Command paper_command = {
    .name = "paper",
    .operands = "SEQUENCE...",
    .summary = "Run the paper's two experiments and its timing comparison, and write a report.",
    .tables = {paper_options, corpus_options, learn_settings, common_options},
    .features = "paper",
    .run = paper,
};
