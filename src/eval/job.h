/* What any command works with. */
#pragma once

#include "base/pool.h"
#include "eval/options.h"
#include "eval/progress.h"

typedef struct {
    const Options *options;
    Pool *pool;
    Progress *progress;
} Job;
