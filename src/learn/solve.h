/* Two-class support vector machines, one for each pair of places. The only user of libsvm. */
#pragma once

#include "learn/step.h"

/* A machine over a pair's members, positive for the first place. */
typedef struct {
    float *weights;   /* negative for the second place's members */
    float *decisions; /* at each member */
    float bias;
} Machine;

#define AUTO_MACHINE __attribute__((cleanup(machine_clear))) Machine
void machine_clear(Machine *machine);

/* `costs` are C for the first place and for the second; NULL means the model's own. */
Status machine_solve(const Step *step, const Pair *pair, int blend, const double costs[2],
                     Machine *out, Error *error);

/* Writes a machine's weights and bias into the draft. */
void machine_store(const Machine *machine, const Pair *pair, int blend, Model *draft);

/* Solves each pair that has a changed place, into the draft and the step's `decisions`. */
Status solve_changed_pairs(Step *step, Error *error);
