/* Labelled sequences, with each frame described once. */
#pragma once

#include "dataset/dataset.h"
#include "eval/job.h"
#include "feature/recipe.h"
#include "learn/operation.h"

/* Every `stride`th of the borrowed `ids`; `count` is how many that gives. */
typedef struct {
    const FrameId *ids;
    size_t count, stride;
} Frames;

static inline FrameId frames_at(Frames frames, size_t index) {
    return frames.ids[index * frames.stride];
}

/* Deals the frames out like cards, and gives hand number `part` of `parts`. */
Frames frames_deal(Frames frames, size_t part, size_t parts);

typedef struct {
    Dataset *dataset;
    Frames frames;
} Sequence;

typedef struct {
    const Sample *sample;
    size_t sequence;
    size_t place;      /* an index into the corpus's places */
    Buffer descriptor; /* empty if the frame is blank */
} Entry;

typedef struct {
    Recipe *recipe;
    Sequence *sequences;
    size_t sequence_count;
    Entry *entries; /* by frame id */
    FrameId *ids;
    size_t count;
    const char **places;
    size_t place_count;
} Corpus;

/* The rows "features", "batches" and "every". */
extern const Setting corpus_options[];

/* Lists the job's operands, thinned by its "every" option, and then its tests. */
Status corpus_read(const Job *job, Corpus **out, Error *error);
void corpus_free(Corpus *corpus);
DEFINE_AUTO(Corpus, corpus_free);

/* Fills the descriptors. Fails, naming the file, if a picture cannot be read. */
Status corpus_describe(Corpus *corpus, const Job *job, Error *error);

/* Describes one frame again, with its thumbnail. */
Status corpus_thumbnail(const Corpus *corpus, FrameId frame, Description *out, Error *error);

/* Those of the ids, in order, in an array for the caller to free. */
Bytes *corpus_descriptors(const Corpus *corpus, const FrameId *ids, size_t count);
