#include "eval/learner.h"

#include "base/text.h"
#include "feature/bank.h"
#include "learn/predict.h"

static const struct {
    const char *name;
    MethodName method;
} contenders[CONTENDER_COUNT] = {
    [CONTENDER_BATCH] = {"batch", METHOD_BATCH},
    [CONTENDER_FIXED_PARTITION] = {"fixed-partition", METHOD_FIXED_PARTITION},
    [CONTENDER_ERROR_DRIVEN] = {"error-driven", METHOD_ERROR_DRIVEN},
    [CONTENDER_MEMORY_CONTROLLED] = {"memory-controlled", METHOD_MEMORY_CONTROLLED},
    [CONTENDER_DEFAULT] = {"default", METHOD_MEMORY_CONTROLLED},
};

const char *contender_name(Contender contender) {
    return contenders[contender].name;
}

LearnSettings contender_settings(Contender contender, const LearnSettings *given) {
    LearnSettings settings = {0};
    settings_reset(learn_settings, &settings);
    if (contender == CONTENDER_DEFAULT)
        return settings;
    settings.method = contenders[contender].method;
    settings.reduction = REDUCTION_SPAN;
    settings.strictness = 0;
    settings.cost = given->cost;
    settings.gamma = given->gamma;
    settings.tau = given->tau;
    settings.errors_per_update = given->errors_per_update;
    return settings;
}

Status contender_check(const LearnSettings *given, Error *error) {
    LearnSettings usual = contender_settings(CONTENDER_DEFAULT, given);
    LearnSettings taken = contender_settings(CONTENDER_MEMORY_CONTROLLED, given);
    for (const Setting *row = learn_settings; row->name; row++) {
        AUTO_FREE char *value = setting_format(row, given);
        AUTO_FREE char *usual_value = setting_format(row, &usual);
        AUTO_FREE char *taken_value = setting_format(row, &taken);
        if (!text_equal(value, usual_value) && !text_equal(value, taken_value))
            return error_set(error, STATUS_INVALID,
                             "%s cannot be set where the methods are compared; C, gamma, tau and "
                             "errors_per_update can",
                             row->name);
    }
    return STATUS_OK;
}

static Status measure(void *context, const FrameId *frames, size_t count, size_t first,
                      float *const *rows, Error *error) {
    const Supplies *supplies = context;
    if (supplies->matrix) {
        for (size_t i = first; i < count; i++)
            matrix_gather(supplies->matrix, frames[i], frames, i, rows[i]);
        return STATUS_OK;
    }
    AUTO_FREE Bytes *descriptors = corpus_descriptors(supplies->corpus, frames, count);
    return bank_measure_triangle(supplies->corpus->recipe, descriptors, count, first, rows,
                                 supplies->pool, error);
}

Learner *learner_create(Supplies supplies, const LearnSettings *settings) {
    Cues cues = recipe_cues(supplies.corpus->recipe);
    Learner *learner = NEW(Learner, 1);
    learner->supplies = supplies;
    learner->distances = distances_create(cues.count, measure, &learner->supplies);
    learner->model = model_create(cues, settings);
    return learner;
}

void learner_free(Learner *learner) {
    distances_free(learner->distances);
    model_release(learner->model);
    free(learner);
}

Status learner_teach(Learner *learner, Frames frames, Error *error) {
    AUTO_FREE Lesson *lessons = NEW(Lesson, frames.count);
    Operation operation = {.lessons = lessons};
    for (size_t i = 0; i < frames.count; i++) {
        FrameId id = frames_at(frames, i);
        const Entry *entry = &learner->supplies.corpus->entries[id];
        if (entry->descriptor.size)
            lessons[operation.lesson_count++] =
                (Lesson){.frame = id, .place = entry->sample->place};
    }
    Model *next;
    AUTO_OUTCOME outcome = {0};
    TRY(model_apply(learner->model, &operation, learner->distances, learner->supplies.pool, &next,
                    &outcome, error));
    model_release(learner->model);
    learner->model = next;
    return STATUS_OK;
}

Status learner_teach_in_batches(Learner *learner, Frames frames, size_t batches, Progress *progress,
                                Error *error) {
    for (size_t batch = 0; batch < batches; batch++) {
        TRY(learner_teach(learner, frames_deal(frames, batch, batches), error));
        if (progress)
            progress_advance(progress, 1);
    }
    return STATUS_OK;
}

FrameId *learner_vectors(const Learner *learner) {
    const ModelView *view = model_view(learner->model);
    FrameId *vectors = NEW(FrameId, view->vector_count);
    for (size_t i = 0; i < view->vector_count; i++)
        vectors[i] = view->vectors[i].id;
    return vectors;
}

typedef struct {
    const Learner *learner;
    Frames frames;
    const FrameId *vectors;
    size_t vector_count;
    const Bank *bank;
    float *distances; /* `width` for each worker */
    size_t width;
    int places[MODEL_MAX_PLACES]; /* the model's index for each of the corpus's */
    atomic_size_t right, answered;
} Test;

static Status test_frame(void *context, size_t index, int worker, Error *error) {
    Test *test = context;
    const Supplies *supplies = &test->learner->supplies;
    FrameId id = frames_at(test->frames, index);
    const Entry *entry = &supplies->corpus->entries[id];
    if (!entry->descriptor.size)
        return STATUS_OK;
    float *distances = test->distances + worker * test->width;
    if (supplies->matrix)
        matrix_gather(supplies->matrix, id, test->vectors, test->vector_count, distances);
    else
        TRY(bank_measure(test->bank, buffer_bytes(&entry->descriptor), NULL, distances, error));
    Prediction prediction;
    model_predict(test->learner->model, distances, &prediction);
    test->right += prediction.count && prediction.candidates[0].place == test->places[entry->place];
    test->answered += prediction.recognised;
    return STATUS_OK;
}

Status learner_test(const Learner *learner, Frames frames, Score *score, Error *error) {
    const Corpus *corpus = learner->supplies.corpus;
    const ModelView *view = model_view(learner->model);
    AUTO_FREE FrameId *vectors = learner_vectors(learner);
    AUTO(Bank) *bank = NULL;
    if (!learner->supplies.matrix) {
        AUTO_FREE Bytes *descriptors = corpus_descriptors(corpus, vectors, view->vector_count);
        TRY(bank_create(corpus->recipe, descriptors, view->vector_count, NULL, &bank, error));
    }
    size_t width = view->vector_count * recipe_cues(corpus->recipe).count;
    AUTO_FREE float *distances = NEW(float, pool_size(learner->supplies.pool) * width);
    Test test = {learner, frames, vectors, view->vector_count, bank, distances, .width = width};
    for (size_t i = 0; i < corpus->place_count; i++)
        test.places[i] = model_find_place(learner->model, corpus->places[i]);
    TRY(pool_run(learner->supplies.pool, frames.count, test_frame, &test, error));
    score->frames += frames.count;
    score->right += test.right;
    score->answered += test.answered;
    return STATUS_OK;
}

double score_accuracy(Score score) {
    return score.frames ? 100.0 * score.right / score.frames : 0;
}
