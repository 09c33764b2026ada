#include "learn/basis.h"

#include "learn/loops.h"

#include <math.h>

Status basis_start(Basis *basis, const Step *step, const size_t *members, size_t count,
                   Error *error) {
    *basis = (Basis){.step = step, .members = members, .count = count};
    basis->left = NEW(float, count);
    basis->scales = NEW(float, count);
    for (size_t i = 0; i < count; i++)
        basis->left[i] = 1;
    basis->factor = memory_try(count * count, sizeof(float), error);
    return basis->factor ? STATUS_OK : error->status;
}

void basis_clear(Basis *basis) {
    free(basis->left);
    free(basis->factor);
    free(basis->scales);
}

const float *basis_add(Basis *basis, size_t pivot) {
    size_t count = basis->count;
    float *row = basis->factor + basis->rank * count;
    for (size_t i = 0; i < count; i++)
        row[i] = step_kernel(basis->step, BLEND_USUAL, basis->members[pivot], basis->members[i]);
    for (size_t r = 0; r < basis->rank; r++)
        basis->scales[r] = -basis->factor[r * count + pivot];
    loops()->add_rows(row, basis->factor, count, basis->scales, basis->rank, count);

    float scale = 1 / sqrtf(basis->left[pivot]);
    for (size_t i = 0; i < count; i++) {
        /* A component longer than what is left cannot be; an indefinite kernel would have it so,
         * and the excess would grow from pivot to pivot. */
        float most = sqrtf(basis->left[i]), component = row[i] * scale;
        row[i] = component > most ? most : component < -most ? -most : component;
        float left = basis->left[i] - row[i] * row[i];
        basis->left[i] = left > 0 ? left : 0;
    }
    basis->left[pivot] = 0;
    basis->rank++;
    return row;
}

size_t basis_farthest(const Basis *basis) {
    size_t farthest = 0;
    for (size_t i = 1; i < basis->count; i++)
        if (basis->left[i] >= basis->left[farthest])
            farthest = i;
    return farthest;
}
