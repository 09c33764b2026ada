/* Both halves of the symmetric matrix are kept, so that a frame's distances lie together. */
#include "eval/matrix.h"

#include "feature/bank.h"

enum {
    ROWS_AT_ONCE = 1024, /* between reports of progress */
    TILE = 64,
};

struct Matrix {
    int cues;
    size_t count;
    uint32_t *row_of; /* by frame id */
    float *distances; /* [(row * count + column) * cues + cue] */
};

/* Copies the rows from `first` up to `end`, laid out as the bank gives them, to both halves. */
static void spread(Matrix *matrix, float *const *rows, size_t first, size_t end) {
    size_t cues = matrix->cues, count = matrix->count;
    for (size_t tile = 0; tile < end; tile += TILE)
        for (size_t i = first; i < end; i++)
            for (size_t j = tile; j < tile + TILE && j <= i; j++)
                for (size_t cue = 0; cue < cues; cue++)
                    matrix->distances[(i * count + j) * cues + cue] =
                        matrix->distances[(j * count + i) * cues + cue] =
                            j < i ? rows[i][cue * i + j] : 0;
}

static Status measure(Matrix *matrix, const Recipe *recipe, const Bytes *descriptors,
                      const Job *job, Error *error) {
    size_t count = matrix->count, width = count * matrix->cues;
    AUTO_FREE float **rows = NEW(float *, count);
    AUTO_FREE float *scratch = NEW(float, ROWS_AT_ONCE *width);
    for (size_t i = 0; i < count; i++)
        rows[i] = scratch + i % ROWS_AT_ONCE * width;
    progress_begin(job->progress, "Measuring distances", count * (count - 1) / 2);
    for (size_t first = 0, end; first < count; first = end) {
        end = first + ROWS_AT_ONCE < count ? first + ROWS_AT_ONCE : count;
        TRY(bank_measure_triangle(recipe, descriptors, end, first, rows, job->pool, error));
        spread(matrix, rows, first, end);
        progress_advance(job->progress, (end * (end - 1) - first * (first - 1)) / 2);
    }
    return STATUS_OK;
}

Status matrix_create(const Corpus *corpus, const bool *chosen, const Job *job, Matrix **out,
                     Error *error) {
    AUTO(Matrix) *matrix = NEW(Matrix, 1);
    AUTO_FREE FrameId *ids = NEW(FrameId, corpus->count);
    matrix->cues = recipe_cues(corpus->recipe).count;
    matrix->row_of = NEW(uint32_t, corpus->count);
    for (size_t id = 0; id < corpus->count; id++)
        if (corpus->entries[id].descriptor.size &&
            (!chosen || chosen[corpus->entries[id].sequence]))
            ids[matrix->row_of[id] = matrix->count++] = id;

    matrix->distances =
        memory_try(matrix->count * matrix->count, matrix->cues * sizeof(float), error);
    if (!matrix->distances)
        return error_prefix(error,
                            "the distances between %zu frames do not fit; use fewer, with --every",
                            matrix->count);
    AUTO_FREE Bytes *descriptors = corpus_descriptors(corpus, ids, matrix->count);
    TRY(measure(matrix, corpus->recipe, descriptors, job, error));
    *out = TAKE(matrix);
    return STATUS_OK;
}

void matrix_free(Matrix *matrix) {
    free(matrix->row_of);
    free(matrix->distances);
    free(matrix);
}

void matrix_gather(const Matrix *matrix, FrameId frame, const FrameId *others, size_t count,
                   float *out) {
    size_t cues = matrix->cues;
    const float *row = matrix->distances + matrix->row_of[frame] * matrix->count * cues;
    for (size_t cue = 0; cue < cues; cue++)
        for (size_t i = 0; i < count; i++)
            out[cue * count + i] = row[matrix->row_of[others[i]] * cues + cue];
}
