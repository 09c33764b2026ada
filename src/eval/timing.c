#include "eval/timing.h"

#include <time.h>

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static Status teach_all_but_last(Learner *learner, const Protocol *protocol, const Job *job,
                                 Frames *last, Error *error) {
    size_t batches = job->options->batches, steps = batches * protocol->stage_count;
    for (size_t step = 0; step < steps; step++) {
        *last = frames_deal(protocol->orderings[0].stages[step / batches], step % batches, batches);
        if (step + 1 < steps)
            TRY(learner_teach(learner, *last, error));
        progress_advance(job->progress, 1);
    }
    return STATUS_OK;
}

static Status time_step(Learner *learner, Frames frames, double *seconds, Error *error) {
    double started = thread_seconds();
    TRY(learner_teach(learner, frames, error));
    *seconds = thread_seconds() - started;
    return STATUS_OK;
}

static Status time_contender(Learner *learner, const Protocol *protocol, const Job *job,
                             Timing *out, Error *error) {
    Frames last = {0};
    TRY(teach_all_but_last(learner, protocol, job, &last, error));
    learner->supplies.pool = NULL;
    Model *parent = model_retain(learner->model);
    Status status = time_step(learner, last, &out->step_seconds, error);
    model_release(learner->model);
    learner->model = parent;
    TRY(status);
    distances_forget(learner->distances);
    TRY(time_step(learner, last, &out->cold_seconds, error));

    Score score = {0};
    double started = thread_seconds();
    TRY(learner_test(learner, protocol->orderings[0].tests[0], &score, error));
    out->predict_seconds = (thread_seconds() - started) / score.frames;
    out->vectors = model_view(learner->model)->vector_count;
    for (size_t stage = 0; stage < protocol->stage_count; stage++)
        out->frames += protocol->orderings[0].stages[stage].count;
    return STATUS_OK;
}

Status timing_compare(const Corpus *corpus, const Protocol *protocol, const Job *job, Timing *out,
                      Error *error) {
    progress_begin(job->progress, "Timing, steps",
                   CONTENDER_COUNT * protocol->stage_count * job->options->batches);
    for (Contender contender = 0; contender < CONTENDER_COUNT; contender++) {
        LearnSettings settings = contender_settings(contender, &job->options->learn);
        AUTO(Learner) *learner = learner_create((Supplies){corpus, NULL, job->pool}, &settings);
        out[contender] = (Timing){0};
        TRY(time_contender(learner, protocol, job, &out[contender], error));
    }
    return STATUS_OK;
}
