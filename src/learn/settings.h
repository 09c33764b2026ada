/* How a model learns and answers. */
#pragma once

#include "base/setting.h"

#include <stdint.h>

typedef enum {
    METHOD_MEMORY_CONTROLLED,
    METHOD_FIXED_PARTITION,
    METHOD_ERROR_DRIVEN,
    METHOD_BATCH,
    METHOD_COUNT,
} MethodName;

typedef enum {
    REDUCTION_DECISIONS, /* ours, with the cap, the floors, the novelty gate and the label checks */
    REDUCTION_SPAN,      /* the paper's, by linear dependence alone, with none of those */
} ReductionName;

typedef struct {
    MethodName method;
    ReductionName reduction; /* of the memory-controlled method; the others reduce nothing */
    double cost, gamma, tau; /* or SETTING_AUTO */
    int64_t max_vectors;
    int64_t errors_per_update; /* of the error-driven method */
    double strictness;         /* how readily a frame is not recognised; 0 means never */
} LearnSettings;

/* The rows "method", "reduction", "C", "gamma", "tau", "max_vectors", "errors_per_update" and
 * "strictness". */
extern const Setting learn_settings[];
