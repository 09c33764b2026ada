/* The command line. Each command names the tables of options that it takes. */
#pragma once

#include "learn/settings.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    char **items; /* borrowed from argv */
    size_t count;
} Paths;

typedef enum {
    PART_ALL,
    PART_FIRST,
    PART_SECOND,
    PART_TIMING,
} PaperPart;

typedef struct {
    LearnSettings learn; /* first, so that the rows of learn_settings apply to the whole */
    Paths operands;
    Paths tests; /* the operands after --test */
    bool help;

    int64_t threads;
    bool quiet;

    char features[SETTING_TEXT_SIZE];
    int64_t batches, every;

    bool compare, json;
    int64_t blocks;

    char out[SETTING_TEXT_SIZE], title[SETTING_TEXT_SIZE];
    PaperPart only;
    int64_t orderings;

    char sequences[SETTING_TEXT_SIZE];
    int64_t frames, width, seed;
} Options;

/* `tables` ends with NULL, here and below. Reads `--name value`, `--name=value` and, for a switch,
 * `--name`. It reorders `argv`, and `*out` points into it. */
Status options_parse(const Setting *const *tables, int argc, char **argv, Options *out,
                     Error *error);
void options_describe(const Setting *const *tables, FILE *file);
