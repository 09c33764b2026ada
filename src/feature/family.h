/* What a family of recipes provides: histogram cues, SIFT, or client vectors. A new family is a
 * row in recipe.c and a file. Only src/feature includes this. */
#pragma once

#include "feature/recipe.h"

typedef struct Family Family;

/* A family's parse() fills all but `family` in a zeroed recipe. */
struct Recipe {
    const Family *family;
    char *text; /* canonical; freed with the recipe */
    Cues cues;
    const char *cue_names[CUES_MAX]; /* static, or within `plan` */
    ImageRequest request;            /* the pixels that describe_image() needs */
    void *plan;                      /* the family's own: one allocation, freed with the recipe */
};

enum {
    /* Descriptors in one index. A larger bank has several, which are built side by side, each in
     * the cache; but a query looks up its bins in every one. */
    INDEX_MAX = 1024
};

/* How one cue of many descriptors is laid out, in an index, and compared with a query. An index
 * is immutable. All descriptors, the query included, are of one dimension. */
typedef struct {
    Status (*create)(const Recipe *recipe, int cue, const Bytes *descriptors, size_t count,
                     void **index, Error *error);
    void (*free)(void *index);
    size_t (*bytes)(const void *index);
    /* Sets out[i] for each descriptor i from `first` on. It may set earlier ones too. */
    void (*measure)(const void *index, Bytes query, size_t first, float *out);
} Metric;

struct Family {
    /* The word that its recipes start with, in any letter case; NULL takes all other texts. */
    const char *name;
    Status (*parse)(const char *text, Recipe *recipe, Error *error);

    /* A family has one of these two, and appends the descriptor to the empty `out`. Appending
     * nothing says that the frame is blank. `*scratch` starts as NULL, belongs to one describer
     * and this family, and ends in free_scratch() if it was set. */
    Status (*describe_image)(const Recipe *recipe, void **scratch, Partner *partner,
                             const Image *image, Buffer *out, Error *error);
    Status (*describe_vector)(const float *vector, size_t length, Buffer *out, Error *error);
    void (*free_scratch)(void *scratch);

    Status (*check)(const Recipe *recipe, Bytes descriptor, Error *error);
    size_t (*dimension)(Bytes descriptor); /* NULL if it is always 0 */
    const Metric *metric;
};

extern const Family cue_family, sift_family, vector_family;

/* For descriptors that are one stored histogram (histogram.h) for each cue. */
extern const Metric chi_square_metric;
