#include "eval/tables.h"

#include "dataset/table.h"
#include "eval/experiment.h"
#include "eval/timing.h"

static void write_step(FILE *file, const Experiment *experiment, size_t number, Contender contender,
                       size_t step) {
    const Ordering *ordering = &experiment->protocol->orderings[number];
    const Trial *trial = experiment_trial(experiment, number, contender);
    bool tested = (step + 1) % experiment->steps_between == 0;
    size_t tests = experiment->protocol->test_count;
    for (size_t test = 0; test < (tested ? tests : 1); test++) {
        fprintf(file, "%zu,%s,%zu,", number + 1, contender_name(contender), step + 1);
        table_write_text(file,
                         experiment_name(experiment, ordering->stages[step / experiment->batches]));
        fprintf(file, ",%zu,", trial->vector_counts[step]);
        if (!tested) {
            fputs(",,,\n", file);
            continue;
        }
        Score score = trial->scores[step / experiment->steps_between * tests + test];
        table_write_text(file, experiment_name(experiment, ordering->tests[test]));
        fprintf(file, ",%zu,%zu,%.2f\n", score.frames, score.right, score_accuracy(score));
    }
}

void tables_write_steps(FILE *file, const void *content) {
    const Experiment *experiment = content;
    fputs("ordering,method,step,taught,vectors,tested,frames,right,accuracy\n", file);
    for (size_t ordering = 0; ordering < experiment->protocol->ordering_count; ordering++)
        for (Contender contender = 0; contender < CONTENDER_COUNT; contender++)
            for (size_t step = 0; step < experiment->step_count; step++)
                write_step(file, experiment, ordering, contender, step);
}

static void write_vector(FILE *file, const Experiment *experiment, size_t ordering,
                         Contender contender, FrameId frame) {
    const Entry *entry = &experiment->corpus->entries[frame];
    const char *texts[] = {experiment->corpus->sequences[entry->sequence].dataset->name,
                           entry->sample->name, entry->sample->place};
    fprintf(file, "%zu,%s,%zu", ordering + 1, contender_name(contender),
            experiment_origin(experiment, ordering, frame) + 1);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        fputc(',', file);
        table_write_text(file, texts[i]);
    }
    Pose pose = entry->sample->pose;
    if (pose.known)
        fprintf(file, ",%.3f,%.3f,%.3f\n", pose.x, pose.y, pose.theta);
    else
        fputs(",,,\n", file);
}

void tables_write_vectors(FILE *file, const void *content) {
    const Experiment *experiment = content;
    fputs("ordering,method,stage,sequence,name,place,x,y,theta\n", file);
    for (size_t ordering = 0; ordering < experiment->protocol->ordering_count; ordering++)
        for (Contender contender = 0; contender < CONTENDER_COUNT; contender++) {
            const Trial *trial = experiment_trial(experiment, ordering, contender);
            for (size_t i = 0; i < trial->vector_count; i++)
                write_vector(file, experiment, ordering, contender, trial->vectors[i]);
        }
}

void tables_write_timings(FILE *file, const void *content) {
    const Timing *timing = content;
    fputs("method,frames,vectors,step_seconds,cold_seconds,predict_seconds\n", file);
    for (Contender contender = 0; contender < CONTENDER_COUNT; contender++, timing++)
        fprintf(file, "%s,%zu,%zu,%.6f,%.6f,%.7f\n", contender_name(contender), timing->frames,
                timing->vectors, timing->step_seconds, timing->cold_seconds,
                timing->predict_seconds);
}
