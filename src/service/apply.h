/* A logged batch becomes an Operation on a given model, and is applied. Learning and replay both
 * come through here, which is why they agree. The environment's cache must be open. */
#pragma once

#include "learn/model.h"
#include "service/internal.h"
#include "store/batches.h"

/* For teaching, a correction or settings; or for a retraction, whose batches' frames it drops.
 * `*model` is replaced by the next one, and `outcome` must be zeroed. */
Status apply_order(Environment *environment, const Order *order, Model **model, Outcome *outcome,
                   Error *error);

/* Likewise drops the frames with these ids, which are sorted. */
Status apply_removal(Environment *environment, const FrameId *ids, size_t count, Model **model,
                     Outcome *outcome, Error *error);
