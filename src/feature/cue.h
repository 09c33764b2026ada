/* A cue is one way to turn a picture into a histogram. A new kind of cue is a file that defines a
 * CueKind, and a row in cue_text.c. Only src/feature includes this. */
#pragma once

#include "base/setting.h"
#include "feature/planes.h"
#include "feature/tally.h"

enum {
    CRFH_MOST_TERMS = 12,
    CUE_MOST_SIDE = 1024,
};

typedef struct {
    Derivative derivative;
    double variance;
    int64_t bins;
} Term;

typedef struct CueKind CueKind;

typedef struct {
    const CueKind *kind;
    Term terms[CRFH_MOST_TERMS]; /* of a CRFH expression */
    int term_count;

    /* Each other kind uses those that its parameters name. Variances are in halved pixels. */
    int64_t halvings, across, down, bins, levels, rare, bend;
    double fine, coarse, blend, surround, noise, dark, range, flat, knee;
} Cue;

/* What the cues of one picture work with. */
typedef struct {
    const Filters *filters;
    Planes *planes;
    Tally *tally;
    uint32_t codes[CUE_MOST_SIDE + FILTER_BLOCK]; /* one row */
} Workspace;

struct CueKind {
    const char *name;
    const Setting *parameters; /* of a Cue; NULL for CRFH, which is written as terms */
    bool colour;
    uint64_t (*bins)(const Cue *cue);
    /* The histogram of the workspace's picture, at any scale. It is never empty. */
    Counts (*count)(const Cue *cue, Workspace *workspace);
    /* Optional: the same for its upper half (0) or its lower (1). The two add up to the whole. */
    Counts (*count_half)(const Cue *cue, Workspace *workspace, int half);
};

extern const CueKind crfh_cue, contrast_cue, symmetry_cue, colour_cue, gradients_cue;

/* Rows for a table of parameters: the field of Cue, its default, and its limits. */
#define CUE_INTEGER(field, value, low, high) \
    { #field, SETTING_INTEGER, offsetof(Cue, field), #value, .least = (low), .most = (high) }
#define CUE_NUMBER(field, value, low, high) \
    { #field, SETTING_NUMBER, offsetof(Cue, field), #value, .least = (low), .most = (high) }
#define CUE_VARIANCE(field, value) CUE_NUMBER(field, value, 0.1, PLANE_MOST_VARIANCE)
#define CUE_GRID(columns, rows) \
    CUE_INTEGER(across, columns, 1, 16), CUE_INTEGER(down, rows, 1, 8), CUE_NUMBER(blend, 1, 0, 2)

/* Reads `name(parameter=value,...)`, or a CRFH expression. */
Status cue_parse(const char *text, Cue *out, Error *error);

/* Appends the cue's canonical text, which spells out every parameter, with no NUL. */
void cue_format(const Cue *cue, Buffer *out);
