#include "eval/corpus.h"

#include "base/text.h"
#include "learn/model.h"

#define LARGEST_FILE ((size_t)256 << 20)

const Setting corpus_options[] = {
    {"features", SETTING_TEXT, offsetof(Options, features), "",
     .help = "robust, paper, sift or a CRFH expression. The default is robust; for the paper "
             "command, paper."},
    {"batches", SETTING_INTEGER, offsetof(Options, batches), "5",
     "Interleaved batches in which each sequence is taught.", 1, .most = 10000},
    {"every", SETTING_INTEGER, offsetof(Options, every), "1",
     "Use only one frame in this many, but all the frames after --test.", 1, .most = 10000},
    {0},
};

Frames frames_deal(Frames frames, size_t part, size_t parts) {
    if (part >= frames.count)
        return (Frames){0};
    return (Frames){frames.ids + part * frames.stride, (frames.count - part + parts - 1) / parts,
                    frames.stride * parts};
}

static Status find_place(Corpus *corpus, const char *name, size_t *out, Error *error) {
    for (*out = 0; *out < corpus->place_count; ++*out)
        if (text_same_name(name, corpus->places[*out]))
            return STATUS_OK;
    if (corpus->place_count == MODEL_MAX_PLACES)
        return error_set(error, STATUS_TOO_LARGE, "the sequences name more than %d places",
                         MODEL_MAX_PLACES);
    *APPEND(corpus->places, corpus->place_count) = name;
    return STATUS_OK;
}

static Status add_sequence(Corpus *corpus, const char *path, size_t every, Error *error) {
    Sequence *sequence = APPEND(corpus->sequences, corpus->sequence_count);
    TRY(dataset_read(path, &sequence->dataset, error));
    for (size_t i = 0; i < sequence->dataset->count; i += every) {
        Entry *entry = APPEND(corpus->entries, corpus->count);
        entry->sample = &sequence->dataset->samples[i];
        entry->sequence = corpus->sequence_count - 1;
        if (i && text_equal(entry->sample->place, entry[-1].sample->place))
            entry->place = entry[-1].place;
        else
            TRY(find_place(corpus, entry->sample->place, &entry->place, error));
        sequence->frames.count++;
    }
    return STATUS_OK;
}

static void number_frames(Corpus *corpus) {
    FrameId *next = corpus->ids = NEW(FrameId, corpus->count);
    for (size_t i = 0; i < corpus->count; i++)
        corpus->ids[i] = i;
    for (size_t i = 0; i < corpus->sequence_count; i++) {
        Frames *frames = &corpus->sequences[i].frames;
        *frames = (Frames){next, frames->count, 1};
        next += frames->count;
    }
}

Status corpus_read(const Job *job, Corpus **out, Error *error) {
    const Options *options = job->options;
    AUTO(Corpus) *corpus = NEW(Corpus, 1);
    TRY(recipe_parse(options->features, &corpus->recipe, error));
    for (size_t i = 0; i < options->operands.count; i++)
        TRY(add_sequence(corpus, options->operands.items[i], options->every, error));
    for (size_t i = 0; i < options->tests.count; i++)
        TRY(add_sequence(corpus, options->tests.items[i], 1, error));
    number_frames(corpus);
    *out = TAKE(corpus);
    return STATUS_OK;
}

void corpus_free(Corpus *corpus) {
    for (size_t i = 0; i < corpus->count; i++)
        buffer_clear(&corpus->entries[i].descriptor);
    for (size_t i = 0; i < corpus->sequence_count; i++)
        if (corpus->sequences[i].dataset)
            dataset_free(corpus->sequences[i].dataset);
    if (corpus->recipe)
        recipe_free(corpus->recipe);
    free(corpus->entries);
    free(corpus->ids);
    free(corpus->sequences);
    free(corpus->places);
    free(corpus);
}

static Status describe_file(const Corpus *corpus, Describer *describer, FrameId id, bool thumbnail,
                            Description *out, Error *error) {
    const char *path = corpus->entries[id].sample->path;
    AUTO_BUFFER bytes = {0};
    TRY(buffer_append_file(&bytes, path, LARGEST_FILE, error));
    Frame frame = {.picture.bytes = buffer_bytes(&bytes)};
    if (recipe_describe(corpus->recipe, describer, &frame, thumbnail, out, NULL, error))
        return error_prefix(error, "%s", path);
    return STATUS_OK;
}

typedef struct {
    Corpus *corpus;
    Progress *progress;
    struct {
        Describer *describer;
        Description description;
    } * workers;
} Describing;

static Status describe_entry(void *context, size_t index, int worker, Error *error) {
    Describing *work = context;
    Description *description = &work->workers[worker].description;
    TRY(describe_file(work->corpus, work->workers[worker].describer, index, false, description,
                      error));
    size_t size = description->descriptor.size;
    if (!description->blank)
        work->corpus->entries[index].descriptor =
            (Buffer){memory_copy(description->descriptor.data, size, 1), size, size};
    progress_advance(work->progress, 1);
    return STATUS_OK;
}

Status corpus_describe(Corpus *corpus, const Job *job, Error *error) {
    Describing work = {corpus, job->progress,
                       memory_allocate(pool_size(job->pool), sizeof *work.workers)};
    for (int i = 0; i < pool_size(job->pool); i++)
        work.workers[i].describer = describer_create(NULL);
    progress_begin(job->progress, "Describing frames", corpus->count);
    Status status = pool_run(job->pool, corpus->count, describe_entry, &work, error);
    for (int i = 0; i < pool_size(job->pool); i++) {
        describer_free(work.workers[i].describer);
        description_clear(&work.workers[i].description);
    }
    free(work.workers);
    return status;
}

Status corpus_thumbnail(const Corpus *corpus, FrameId frame, Description *out, Error *error) {
    AUTO(Describer) *describer = describer_create(NULL);
    return describe_file(corpus, describer, frame, true, out, error);
}

Bytes *corpus_descriptors(const Corpus *corpus, const FrameId *ids, size_t count) {
    Bytes *descriptors = NEW(Bytes, count);
    for (size_t i = 0; i < count; i++)
        descriptors[i] = buffer_bytes(&corpus->entries[ids[i]].descriptor);
    return descriptors;
}
