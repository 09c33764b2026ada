/* Whole cues, with the arithmetic around their loops, on pictures of awkward sizes. */
#include "loops.h"
#include "scene.h"

#include "feature/cue.h"

extern const Filters filters_wide;

static void digest_cues(Workspace *workspace, uint64_t *digest) {
    static const CueKind *const kinds[] = {&crfh_cue, &contrast_cue, &symmetry_cue, &colour_cue,
                                           &gradients_cue};
    /* Every parameter of every kind, since reading a recipe would need libraries. */
    Cue cue = {.terms = {{DERIVATIVE_X, 2, 28}, {DERIVATIVE_XY, 8, 9}, {DERIVATIVE_NONE, 40, 5}},
               .term_count = 3,
               .halvings = 1,
               .across = 3,
               .down = 4,
               .bins = 7,
               .levels = 4,
               .rare = 1,
               .bend = 4,
               .fine = 0.5,
               .coarse = 3,
               .blend = 1,
               .surround = 16,
               .noise = 1.5,
               .dark = 10,
               .range = 1.1,
               .flat = 0.05,
               .knee = 0.2};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        cue.kind = kinds[i];
        Counts counts = cue.kind->count(&cue, workspace);
        digest_add(digest, counts.bins, counts.size * sizeof *counts.bins);
        digest_add(digest, counts.counts, counts.size * sizeof *counts.counts);
    }
}

const char *check_cues(CpuSet set, uint64_t *digest) {
    static const int sizes[][2] = {{320, 180}, {129, 257}, {320, 3}, {1, 65}};
    const Filters *filters = LOOPS_PICK(filters, set);
    AUTO(Planes) *planes = planes_create(filters);
    AUTO(Tally) *tally = tally_create();
    Workspace workspace = {.filters = filters, .planes = planes, .tally = tally};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        AUTO_FREE uint8_t *memory = NULL;
        Image image = scene_image(i, sizes[i][0], sizes[i][1], &memory);
        planes_begin(planes, &image);
        digest_cues(&workspace, digest);
    }
    return NULL;
}
