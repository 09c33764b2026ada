#include "learn/settings.h"

#define FIELD(name) offsetof(LearnSettings, name)

static const char *const methods[] = {"memory-controlled", "fixed-partition", "error-driven",
                                      "batch", NULL};
static const char *const reductions[] = {"decisions", "span", NULL};

const Setting learn_settings[] = {
    {"method", SETTING_CHOICE, FIELD(method), "memory-controlled",
     "which frames an update trains on, and which it keeps", .choices = methods},
    {"reduction", SETTING_CHOICE, FIELD(reduction), "decisions",
     "how the memory-controlled method drops vectors; span is the paper's, with no cap",
     .choices = reductions},
    {"C", SETTING_AUTOMATIC, FIELD(cost), "auto",
     "the cost of a training error; higher fits the labels more closely", 1e-3, 1e6, NULL},
    {"gamma", SETTING_AUTOMATIC, FIELD(gamma), "auto",
     "the kernel's sharpness; higher keeps more vectors and generalises less", 1e-4, 1e5, NULL},
    {"tau", SETTING_AUTOMATIC, FIELD(tau), "auto",
     "the error that reduction may make; higher keeps fewer vectors", 0, 1, NULL},
    {"max_vectors", SETTING_INTEGER, FIELD(max_vectors), "5000",
     "the most vectors that the default method keeps; higher costs memory and time", 2, 100000,
     NULL},
    {"errors_per_update", SETTING_INTEGER, FIELD(errors_per_update), "10",
     "how many wrong answers the error-driven method gathers before it learns", 1, 1000, NULL},
    {"strictness", SETTING_NUMBER, FIELD(strictness), "0.5",
     "how familiar a frame must be for its place to be named; 0 always names one", 0, 1, NULL},
    {0},
};
