/* The commands of topos-eval. Each is a file that defines one of these. */
#pragma once

#include "eval/job.h"

typedef struct {
    const char *name, *operands, *summary;
    const Setting *tables[5]; /* of its options, up to a NULL */
    const char *features;     /* unless an option names others */
    bool takes_tests;
    Status (*run)(const Job *job, Error *error);
} Command;

extern const Command run_command, paper_command, tune_command, simulate_command;

/* For every command. */
extern const Setting common_options[];
