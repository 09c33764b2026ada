/* Making, finding, describing, changing and deleting environments. */
#pragma once

#include "feature/cues.h"
#include "service/service.h"

enum {
    ENVIRONMENT_NAME_MAX = 64,
    NAME_MAX_BYTES = 255, /* of a place, a robot, a sequence or an idempotency key */
    FRAME_NAME_MAX_BYTES = 1024,
};

typedef enum {
    TRIGGER_ANY_PLACE,
    TRIGGER_EVERY_PLACE,
} Trigger;

/* The settings that are no part of the model. */
typedef struct {
    char features[SETTING_TEXT_SIZE];
    bool thumbnails, hold_flagged, review, frozen;
    Trigger trigger;
    int64_t trigger_frames;
    double quiet_seconds;
} Options;

/* An environment's settings are these rows, of Options, and those of learn_settings. */
extern const Setting option_settings[];

/* Creates an environment. If it exists with the settings given, `*created` is false; with others,
 * the call fails as a conflict. Release `*out`. */
Status environment_create(Service *service, const char *name, const Assignment *settings,
                          size_t count, Environment **out, bool *created, Error *error);

/* Release `*out`. If it is deleted or replaced meanwhile, calls on it fail cleanly. */
Status environment_find(Service *service, const char *name, Environment **out, Error *error);
void environment_release(Environment *environment);
DEFINE_AUTO(Environment, environment_release);

/* Every name, in strcmp() order. */
void environment_names(Service *service, Arena *arena, const char ***out, size_t *count);

/* Deletes it, even if it is damaged or frozen, and leaves nothing of it in the data folder. */
Status environment_delete(Service *service, const char *name, Error *error);

/* Returns once they are in use. Switching thumbnails or review off erases what they kept. */
Status environment_configure(Environment *environment, const Assignment *settings, size_t count,
                             Error *error);

typedef struct {
    const char *name;
    int64_t vectors, frames_taught;
} PlaceSummary;

typedef struct {
    const char *name, *recipe;
    Options options;
    LearnSettings learning;
    int64_t version, support_vectors, frames_taught, model_bytes;
    PlaceSummary *places;
    size_t place_count;
    struct {
        const char *name;
        double weight;
    } cues[CUES_MAX];
    size_t cue_count;
    double fitted_gamma;
    double recent_accuracy; /* on the last ten batches before they were learned; -1 if unknown */
    Time created, updated;
    int64_t queued, pending_frames, robots_online;
} Summary;

/* Reads memory only. */
void environment_summarise(Environment *environment, Arena *arena, Summary *out);
