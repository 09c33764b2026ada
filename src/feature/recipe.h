/* Frames to descriptors. A recipe says exactly how, so its descriptors stay comparable. */
#pragma once

#include "base/bytes.h"
#include "base/memory.h"
#include "base/partner.h"
#include "base/stage.h"
#include "feature/cues.h"
#include "image/image.h"

/* Immutable, and so thread-safe. */
typedef struct Recipe Recipe;

/* Reads a preset ("robust", "paper", "sift", "vector"), a CRFH expression, or recipe_text(). */
Status recipe_parse(const char *text, Recipe **out, Error *error);
void recipe_free(Recipe *recipe);
DEFINE_AUTO(Recipe, recipe_free);

/* The whole recipe in one canonical spelling, which keeps its meaning when presets change. */
const char *recipe_text(const Recipe *recipe);
Cues recipe_cues(const Recipe *recipe);
const char *recipe_cue_name(const Recipe *recipe, int cue);

/* A frame is a picture or, if `vector` is set, the numbers from a robot's own network. */
typedef struct {
    Picture picture;
    const float *vector;
    size_t vector_length;
} Frame;

/* Zero it before its first use. It can be used again, and is freed by description_clear(). */
typedef struct {
    Buffer descriptor; /* the stored form: the same bytes on every machine */
    Buffer thumbnail;  /* JPEG; empty if not asked for, or if the frame is no picture */
    bool blank;        /* a black or flat picture, or a vector of zeros; both buffers are empty */
} Description;

void description_clear(Description *description);

/* Scratch memory for any recipe, reused from frame to frame. For one thread at a time. */
typedef struct Describer Describer;

/* It shares each picture with `partner`, if there is one, for the same result. */
Describer *describer_create(Partner *partner);
void describer_free(Describer *describer);
DEFINE_AUTO(Describer, describer_free);

/* Fails, naming the cause, on a frame that cannot be read or is of the wrong kind for the recipe.
 * Adds to `timings`, which may be NULL. */
Status recipe_describe(const Recipe *recipe, Describer *describer, const Frame *frame,
                       bool thumbnail, Description *out, Timings *timings, Error *error);

/* Checks a descriptor from an untrusted file. All else assumes descriptors that would pass. */
Status recipe_check_descriptor(const Recipe *recipe, Bytes descriptor, Error *error);

/* Only descriptors of one dimension can be compared. It is a client vector's length, and 0 for
 * pictures. */
size_t recipe_dimension(const Recipe *recipe, Bytes descriptor);
