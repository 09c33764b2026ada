#include "learn/step.h"

#include <string.h>

enum {
    ROWS_PER_TASK = 128,
    SMALL_SQUARE = 1000 * 1000 /* entries, too few to be worth holding a pair back for */
};

void step_clear(Step *step) {
    model_release(step->model);
    for (int blend = 0; blend < BLENDS_MAX; blend++)
        free(step->gram[blend]);
    free(step->decisions);
    free(step->order);
}

Status step_measure(Step *step, Distances *distances, Error *error) {
    const Model *model = step->model;
    AUTO_FREE FrameId *frames = NEW(FrameId, model->member_count);
    for (size_t i = 0; i < model->member_count; i++)
        frames[i] = model->members[i].id;
    return distances_cover(distances, frames, model->member_count, &step->distances, error);
}

void step_move(Step *step, size_t index, int place) {
    Model *model = step->model;
    Member *member = &model->members[index];
    if (member->role == MEMBER_DROPPED || member->place == place)
        return;
    step->changed[member->place] = true;
    if (place < 0) {
        member->role = MEMBER_DROPPED;
        return;
    }
    step->changed[place] = true;
    *member =
        (Member){.id = member->id, .robot = member->robot, .place = place, .role = MEMBER_VECTOR};
    for (int blend = 0; blend < kernel_blends(model->cues); blend++)
        memset(model_weights(model, index, blend), 0, model->place_count * sizeof(float));
}

void step_group(Step *step) {
    const Model *model = step->model;
    step->order = memory_resize(step->order, model->member_count, sizeof *step->order);
    size_t count = 0;
    for (size_t place = 0; place < model->place_count; place++) {
        for (size_t i = 0; i < model->member_count; i++)
            if (model->members[i].place == place && model->members[i].role <= MEMBER_STORED)
                step->order[count++] = i;
        step->start[place + 1] = count;
    }
}

static Status compute_rows(void *context, size_t task, int worker, Error *error) {
    (void)worker, (void)error;
    Step *step = context;
    const Model *model = step->model;
    size_t end = (task + 1) * ROWS_PER_TASK;
    for (size_t i = task * ROWS_PER_TASK; i < end && i < model->member_count; i++) {
        float *rows[BLENDS_MAX] = {0};
        for (int blend = 0; blend < kernel_blends(model->cues); blend++) {
            rows[blend] = step->gram[blend] + i * (i + 1) / 2;
            rows[blend][i] = 1;
        }
        kernel_row(&model->kernel, model->cues, step->distances[i], i, rows);
    }
    return STATUS_OK;
}

Status step_compute_gram(Step *step, Error *error) {
    size_t count = step->model->member_count;
    for (int blend = 0; blend < kernel_blends(step->model->cues); blend++)
        if (!(step->gram[blend] = memory_try(count * (count + 1) / 2, sizeof(float), error)))
            return error->status;
    return pool_run(step->pool, (count + ROWS_PER_TASK - 1) / ROWS_PER_TASK, compute_rows, step,
                    error);
}

float *step_likeness(const Step *step, size_t member, const size_t *others, size_t count) {
    const Model *model = step->model;
    AUTO_FREE float *distances = NEW(float, model->cues.count *count);
    for (int cue = 0; cue < model->cues.count; cue++)
        for (size_t i = 0; i < count; i++)
            distances[cue * count + i] = step_distance(step, cue, member, others[i]);
    float *likeness = NEW(float, count);
    kernel_likeness(&model->kernel, model->cues, distances, count, likeness);
    return likeness;
}

float *step_gather(const Step *step, int blend, const size_t *members, size_t count, Error *error) {
    float *square = memory_try(count * count, sizeof *square, error);
    for (size_t i = 0; square && i < count; i++)
        for (size_t j = 0; j <= i; j++)
            square[i * count + j] = square[j * count + i] =
                step_kernel(step, blend, members[i], members[j]);
    return square;
}

typedef struct {
    Step *step;
    size_t *pairs; /* first * place_count + second */
    PairTask *task;
    void *context;
} PairJob;

static Status run_pair(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const PairJob *job = context;
    Step *step = job->step;
    Pair pair = {.first = job->pairs[index] / step->model->place_count,
                 .second = job->pairs[index] % step->model->place_count};
    pair.first_count = step_place_size(step, pair.first);
    pair.count = pair.first_count + step_place_size(step, pair.second);
    AUTO_FREE size_t *members = pair.members = NEW(size_t, pair.count);
    memcpy(members, step->order + step->start[pair.first], pair.first_count * sizeof *members);
    memcpy(members + pair.first_count, step->order + step->start[pair.second],
           (pair.count - pair.first_count) * sizeof *members);
    return job->task(step, &pair, job->context, error);
}

/* A pair takes memory for its square. Pairs share places, so on many threads they could take many
 * times the square of all the frames; they run in waves that take no more than that. */
static size_t count_wave(const Step *step, const size_t *pairs, size_t count) {
    size_t places = step->model->place_count, frames = step->start[places];
    size_t room = frames * frames > SMALL_SQUARE ? frames * frames : SMALL_SQUARE;
    for (size_t i = 0; i < count; i++) {
        size_t size =
            step_place_size(step, pairs[i] / places) + step_place_size(step, pairs[i] % places);
        if (size * size > room)
            return i;
        room -= size * size;
    }
    return count;
}

Status step_for_pairs(Step *step, const bool *wanted, PairTask *task, void *context, Error *error) {
    size_t places = step->model->place_count, count = 0;
    AUTO_FREE size_t *pairs = NEW(size_t, places * places);
    for (size_t first = 0; first < places; first++)
        for (size_t second = first + 1; second < places; second++)
            if (wanted[first * places + second] && step_place_size(step, first) &&
                step_place_size(step, second))
                pairs[count++] = first * places + second;
    for (size_t done = 0, wave; done < count; done += wave) {
        wave = count_wave(step, pairs + done, count - done);
        TRY(pool_run(step->pool, wave, run_pair, &(PairJob){step, pairs + done, task, context},
                     error));
    }
    return STATUS_OK;
}

Status step_for_pairs_of(Step *step, const bool *places, PairTask *task, void *context,
                         Error *error) {
    size_t count = step->model->place_count;
    AUTO_FREE bool *wanted = NEW(bool, count *count);
    for (size_t i = 0; i < count * count; i++)
        wanted[i] = places[i / count] || places[i % count];
    return step_for_pairs(step, wanted, task, context, error);
}
