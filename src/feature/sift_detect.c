/* SIFT (Lowe 2004): extrema of the difference of Gaussians, each described by histograms of the
 * gradients around it. Features are described upright, as a robot's camera stands.
 * The only user of VLFeat, whose last bits may differ from one architecture to another. */
#include "feature/sift.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <vl/sift.h>

enum {
    LEVELS = 3,
    ALL_OCTAVES = -1,
    SHORTEST_SIDE = 8,
};

DEFINE_AUTO(VlSiftFilt, vl_sift_delete);

typedef struct {
    float strength;
    int point; /* among the present octave's, until it is described; then -1 */
    uint8_t values[SIFT_LENGTH];
} Feature;

/* Strongest first; of equals, the first found. */
typedef struct {
    int count, most;
    Feature features[SIFT_MAX_FEATURES];
} Ranking;

static float strength_of(const VlSiftFilt *filter, const VlSiftKeypoint *point) {
    size_t row = (size_t)(point->is - filter->s_min) * filter->octave_height + point->iy;
    return fabsf(filter->dog[row * filter->octave_width + point->ix]);
}

static void rank(Ranking *ranking, float strength, int point) {
    int at = ranking->count;
    while (at && ranking->features[at - 1].strength < strength)
        at--;
    if (at == ranking->most)
        return;
    ranking->count = MIN(ranking->count + 1, ranking->most);
    Feature *slot = &ranking->features[at];
    memmove(slot + 1, slot, (ranking->count - 1 - at) * sizeof *slot);
    *slot = (Feature){.strength = strength, .point = point};
}

static void describe_point(VlSiftFilt *filter, Feature *feature) {
    float unit[SIFT_LENGTH] = {0}; /* VLFeat leaves it alone for a point at the very edge */
    vl_sift_calc_keypoint_descriptor(filter, unit, &vl_sift_get_keypoints(filter)[feature->point],
                                     0);
    /* VLFeat's square root is a rough one, so its norm is not relied on. */
    float square = 0;
    for (int i = 0; i < SIFT_LENGTH; i++)
        square += unit[i] * unit[i];
    for (int i = 0; square > 0 && i < SIFT_LENGTH; i++)
        feature->values[i] = (uint8_t)lrintf(unit[i] * (SIFT_NORM / sqrtf(square)));
    feature->point = -1;
}

/* Only the points that rank are described, and that while their octave is still in memory. */
static void search_octave(VlSiftFilt *filter, Ranking *ranking) {
    vl_sift_detect(filter);
    for (int i = 0; i < vl_sift_get_nkeypoints(filter); i++)
        rank(ranking, strength_of(filter, &vl_sift_get_keypoints(filter)[i]), i);
    for (int i = 0; i < ranking->count; i++)
        if (ranking->features[i].point >= 0)
            describe_point(filter, &ranking->features[i]);
}

void sift_detect(const Image *image, int most, Buffer *out) {
    if (MIN(image->width, image->height) < SHORTEST_SIDE)
        return;
    size_t size = (size_t)image->width * image->height;
    AUTO_FREE float *luma = NEW(float, size);
    for (size_t i = 0; i < size; i++)
        luma[i] = image->luma[i];

    /* A filter that is used again keeps the last picture's gradients. Making one refills a global
     * table, but with the values that it had, so other threads are not disturbed. */
    AUTO(VlSiftFilt) *filter = vl_sift_new(image->width, image->height, ALL_OCTAVES, LEVELS, 0);
    Ranking ranking = {.most = most};
    for (int end = vl_sift_process_first_octave(filter, luma); !end;
         end = vl_sift_process_next_octave(filter))
        search_octave(filter, &ranking);
    for (int i = 0; i < ranking.count; i++)
        buffer_append(out, ranking.features[i].values, SIFT_LENGTH);
}
