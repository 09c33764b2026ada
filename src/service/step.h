/* One step of a learner: the batch at the head of a queue is applied, committed and published. */
#pragma once

#include "learn/model.h"
#include "service/internal.h"

/* A batch is given up after three errors or crashes. Being killed proves little, since a healthy
 * batch can be unlucky; but running out of memory looks the same, so it counts for something. */
enum {
    STRIKES_FOR_KILL = 1,
    STRIKES_FOR_FAILURE = 20,
    STRIKES_ALLOWED = 3 * STRIKES_FOR_FAILURE,
};

typedef enum {
    FATE_DONE,         /* it has left the queue; `error` may still have news for its sender */
    FATE_AGAIN,        /* it failed or was called off, and is worth another try */
    FATE_STORE_FAILED, /* through no fault of its own */
    FATE_HOPELESS,
} Fate;

/* `error` has STATUS_OK if all went well. */
Fate step_run(Environment *environment, int64_t id, Timings *timings, Error *error);

/* Fails if teaching `model` so many frames could take more than the memory for learning. */
Status step_check_fit(const Environment *environment, const Model *model, int64_t frames,
                      Error *error);

/* Writes a batch that leaves the model as it is, and sweeps. The store's lock must be held. */
Status step_save_unapplied(Environment *environment, Batch *batch, Error *error);
