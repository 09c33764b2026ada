/* The distances between all the frames of some sequences, measured once for many models. It takes
 * four bytes for each cue, times the square of the frames. Immutable, and so thread-safe. */
#pragma once

#include "eval/corpus.h"

typedef struct Matrix Matrix;

/* For the sequences that `chosen` marks, or all if it is NULL. */
Status matrix_create(const Corpus *corpus, const bool *chosen, const Job *job, Matrix **out,
                     Error *error);
void matrix_free(Matrix *matrix);
DEFINE_AUTO(Matrix, matrix_free);

/* Sets out[cue * count + i] to the distance from `frame` to others[i]. None may be blank. */
void matrix_gather(const Matrix *matrix, FrameId frame, const FrameId *others, size_t count,
                   float *out);
