/* The inside of a model, for learn/ alone. A step edits a private draft, then seals it. */
#pragma once

#include "learn/kernel.h"
#include "learn/model.h"

#include <stdatomic.h>

typedef enum {
    MEMBER_VECTOR,  /* trained on, and compared with */
    MEMBER_STORED,  /* trained on; only the batch method keeps these */
    MEMBER_WAITING, /* an error that the error-driven method has yet to learn */
    MEMBER_DROPPED, /* in a draft, until it is sealed */
} MemberRole;

/* A frame that the model holds. */
typedef struct {
    FrameId id;
    uint32_t robot; /* a hash of its name; two that collide merely share a part of the cap */
    float age;      /* frames that its place has been taught since one was most like it */
    uint16_t place;
    uint8_t role;
    uint8_t doubt; /* how often in a row its view has been taught as another place */
} Member;

/* Every two places p and q have a machine for each blend. Its decision, positive for p, is
 *
 *     bias(p, q) + sum over i in p of weights(i)[q] K(x, i)
 *                - sum over j in q of weights(j)[p] K(x, j)
 */
struct Model {
    atomic_int references;
    Cues cues;
    Kernel kernel;
    float impostor;        /* the usual likeness of a frame to its nearest in another place */
    int64_t frames_taught; /* by the operations that changed it */

    size_t place_count;
    Place *places;
    char **keys;      /* each place's folded name */
    uint8_t *adjoins; /* [place][place]: did a robot pass from one to the other? */
    float *biases;    /* [blend][place][place], antisymmetric */

    size_t member_count;
    Member *members; /* in the order of teaching */
    float *weights;  /* [member][blend][place] */

    ModelView view;         /* but for its settings, made by sealing */
    size_t *vector_members; /* the member that each vector is */
};

static inline float *model_weights(const Model *model, size_t member, int blend) {
    return model->weights + (member * kernel_blends(model->cues) + blend) * model->place_count;
}

static inline float *model_bias(const Model *model, int blend, size_t place, size_t rival) {
    return model->biases + (blend * model->place_count + place) * model->place_count + rival;
}

/* Does it have all that the paper lacks: the cap, the floors, the gate and the label checks? */
static inline bool model_is_guarded(const Model *model) {
    return model->view.settings.method == METHOD_MEMORY_CONTROLLED &&
           model->view.settings.reduction == REDUCTION_DECISIONS;
}

/* A private copy, with room for `extra` more members, that knows each of `names` that is not NULL
 * and sets `places` to their indices (-1 for NULL). Fails if that is too many places. */
Status model_draft(const Model *parent, size_t extra, const char *const *names, size_t count,
                   int *places, Model **out, Error *error);

/* Removes dropped members and the places left without any, and makes the view. */
void model_seal(Model *draft);
