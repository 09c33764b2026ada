/* The commands of topos-eval. Each is a file that defines one of these. */
#pragma once

#include "base/pool.h"
#include "eval/options.h"
#include "eval/progress.h"

/* What any command works with. */
typedef struct {
    const Options *options;
    Pool *pool;
    Progress *progress;
} Job;

typedef struct {
    const char *name, *operands, *summary;
    const Setting *tables[5]; /* of its options, up to a NULL */
    bool takes_tests;
    Status (*run)(const Job *job, Error *error);
} Command;

extern const Command simulate_command;

/* For every command. */
extern const Setting common_options[];
