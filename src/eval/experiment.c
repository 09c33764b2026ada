#include "eval/experiment.h"

Experiment *experiment_create(const Corpus *corpus, const Protocol *protocol, size_t batches,
                              size_t steps_between) {
    Experiment *experiment = NEW(Experiment, 1);
    *experiment =
        (Experiment){corpus,        protocol,
                     batches,       batches * protocol->stage_count,
                     steps_between, NEW(Trial, protocol->ordering_count * CONTENDER_COUNT)};
    return experiment;
}

void experiment_free(Experiment *experiment) {
    for (size_t i = 0; i < experiment->protocol->ordering_count * CONTENDER_COUNT; i++) {
        free(experiment->trials[i].vector_counts);
        free(experiment->trials[i].scores);
        free(experiment->trials[i].vectors);
    }
    free(experiment->trials);
    free(experiment);
}

typedef struct {
    Experiment *experiment;
    const Matrix *matrix;
    const Job *job;
    const size_t *trials; /* which to run */
} Work;

static Status run_trial(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Work *work = context;
    const Experiment *experiment = work->experiment;
    const Protocol *protocol = experiment->protocol;
    size_t number = work->trials[index], batches = experiment->batches;
    const Ordering *ordering = &protocol->orderings[number / CONTENDER_COUNT];
    LearnSettings settings =
        contender_settings(number % CONTENDER_COUNT, &work->job->options->learn);
    AUTO(Learner) *learner =
        learner_create((Supplies){experiment->corpus, work->matrix, NULL}, &settings);

    Trial *trial = &experiment->trials[number];
    trial->vector_counts = NEW(size_t, experiment->step_count);
    Score *score = trial->scores =
        NEW(Score, experiment->step_count / experiment->steps_between * protocol->test_count);
    for (size_t step = 0; step < experiment->step_count; step++) {
        TRY(learner_teach(learner,
                          frames_deal(ordering->stages[step / batches], step % batches, batches),
                          error));
        trial->vector_counts[step] = model_view(learner->model)->vector_count;
        if ((step + 1) % experiment->steps_between == 0)
            for (size_t test = 0; test < protocol->test_count; test++)
                TRY(learner_test(learner, ordering->tests[test], score++, error));
        progress_advance(work->job->progress, 1);
    }
    trial->vectors = learner_vectors(learner);
    trial->vector_count = model_view(learner->model)->vector_count;
    return STATUS_OK;
}

Status experiment_run(Experiment *experiment, size_t robot, const Matrix *matrix, const char *title,
                      const Job *job, Error *error) {
    size_t total = experiment->protocol->ordering_count * CONTENDER_COUNT, count = 0;
    AUTO_FREE size_t *trials = NEW(size_t, total);
    for (size_t i = 0; i < total; i++)
        if (experiment->protocol->orderings[i / CONTENDER_COUNT].robot == robot)
            trials[count++] = i;
    progress_begin(job->progress, title, count * experiment->step_count);
    return pool_run(job->pool, count, run_trial, &(Work){experiment, matrix, job, trials}, error);
}

static size_t sequence_of(const Experiment *experiment, FrameId frame) {
    return experiment->corpus->entries[frame].sequence;
}

bool experiment_choose(const Experiment *experiment, size_t robot, bool *chosen) {
    const Protocol *protocol = experiment->protocol;
    bool any = false;
    for (size_t i = 0; i < protocol->ordering_count; i++) {
        const Ordering *ordering = &protocol->orderings[i];
        if (ordering->robot != robot)
            continue;
        for (size_t stage = 0; stage < protocol->stage_count; stage++)
            chosen[sequence_of(experiment, ordering->stages[stage].ids[0])] = true;
        for (size_t test = 0; test < protocol->test_count; test++)
            chosen[sequence_of(experiment, ordering->tests[test].ids[0])] = true;
        any = true;
    }
    return any;
}

const char *experiment_name(const Experiment *experiment, Frames frames) {
    return experiment->corpus->sequences[sequence_of(experiment, frames.ids[0])].dataset->name;
}

size_t experiment_origin(const Experiment *experiment, size_t ordering, FrameId frame) {
    const Frames *stages = experiment->protocol->orderings[ordering].stages;
    size_t stage = 0;
    while (sequence_of(experiment, stages[stage].ids[0]) != sequence_of(experiment, frame))
        stage++;
    return stage;
}
