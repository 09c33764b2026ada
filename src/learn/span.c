#include "learn/basis.h"
#include "learn/reduce.h"

#define AUTOMATIC_TAU 0.1

Status reduce_by_span(const Step *step, bool *kept, Error *error) {
    const Model *model = step->model;
    AUTO_FREE size_t *members = NEW(size_t, model->member_count);
    size_t count = 0;
    for (size_t i = 0; i < model->member_count; i++)
        if (kept[i]) {
            members[count++] = i;
            kept[i] = false;
        }

    AUTO_BASIS basis = {0};
    TRY(basis_start(&basis, step, members, count, error));
    double tau = setting_or(model->view.settings.tau, AUTOMATIC_TAU);
    bool represented[MODEL_MAX_PLACES] = {0};
    while (basis.rank < count) {
        size_t pivot = basis_farthest(&basis);
        if (basis.left[pivot] <= tau || basis.left[pivot] <= BASIS_SPANNED)
            break;
        basis_add(&basis, pivot);
        kept[members[pivot]] = represented[model->members[members[pivot]].place] = true;
    }

    /* A place with no vector at all would cease to exist. */
    for (size_t i = count; i--;) {
        size_t place = model->members[members[i]].place;
        if (!represented[place])
            kept[members[i]] = represented[place] = true;
    }
    return STATUS_OK;
}
