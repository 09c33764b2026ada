/* Pivoted Cholesky factorisation of a kernel matrix, one pivot at a time: which frames span which
 * in feature space. A kernel that is not positive definite makes `left` reach 0 early, no more. */
#pragma once

#include "learn/step.h"

/* A frame with less than this left is spanned as exactly as floats can tell. */
#define BASIS_SPANNED 1e-4F

typedef struct {
    const Step *step;
    const size_t *members;
    size_t count, rank;
    float *left;   /* each frame's squared distance from the span of the pivots; 0 for a pivot */
    float *factor; /* [pivot][frame] */
    float *scales; /* scratch */
} Basis;

#define AUTO_BASIS __attribute__((cleanup(basis_clear))) Basis

/* Borrows `members`. */
Status basis_start(Basis *basis, const Step *step, const size_t *members, size_t count,
                   Error *error);
void basis_clear(Basis *basis);

/* Adds frame `pivot`, which must not be spanned, and returns every frame's component along the
 * direction that it adds. */
const float *basis_add(Basis *basis, size_t pivot);

/* The frame with the most left; of equals, the newest. */
size_t basis_farthest(const Basis *basis);
