#include "store/check.h"

#include "base/ids.h"
#include "feature/recipe.h"
#include "store/batches.h"
#include "store/frames.h"
#include "store/store.h"
#include "store/versions.h"

#include <inttypes.h>
#include <string.h>

/* Each query finds nothing in a sound store. */
static const struct {
    const char *problem, *sql;
} rules[] = {
    {"a row refers to one that is missing", "PRAGMA foreign_key_check"},
    {"a link of the history is missing",
     "SELECT * FROM (SELECT parent AS id FROM link UNION SELECT link FROM version"
     " UNION SELECT head FROM environment) WHERE id != 0 AND id NOT IN (SELECT id FROM link)"},
    {"a batch's state disagrees with the history",
     "SELECT 1 FROM batch WHERE (link IS NOT NULL OR id IN (SELECT batch FROM link))"
     " != (state IN ('learned', 'skipped') AND kind NOT IN ('rollback', 'erasure'))"},
    {"the current version is not the last",
     "SELECT 1 FROM version WHERE (until IS NULL) != (number = (SELECT max(number) FROM version))"},
    {"an id is past the last that was given out",
     "SELECT 1 FROM environment WHERE last_batch < (SELECT max(id) FROM batch)"
     " OR last_frame < (SELECT max(id) FROM frame)"},
    {"the count of frames taught is wrong",
     "SELECT 1 FROM environment WHERE frames_taught != (" FRAMES_IN_EFFECT ")"},
    {"a batch lacks some of its frames",
     "SELECT 1 FROM batch WHERE iif(bytes IS NULL, kind = 'teach' AND state IN ('queued', 'held'),"
     " frames != (SELECT count(*) FROM frame WHERE batch = batch.id))"},
    {"a batch that teaches nothing has frames",
     "SELECT 1 FROM batch WHERE kind != 'teach'"
     " AND (bytes IS NOT NULL OR id IN (SELECT batch FROM frame))"},
    {"a frame is kept that nothing needs", UNNEEDED_FRAMES},
    {"a frame is held for no version",
     "SELECT 1 FROM hold WHERE NOT EXISTS"
     " (SELECT 1 FROM version WHERE number BETWEEN first AND coalesce(last, 1e18))"
     " OR last >= (SELECT max(number) FROM version)"},
    {"a version lists a frame that was never taught or, if it is current, one that is erased",
     "SELECT 1 FROM hold JOIN frame ON id = frame"
     " WHERE batch IS NULL OR last IS NULL AND typeof(descriptor) = 'null'"},
};

static Status check_rules(Database *store, Error *error) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        AUTO_QUERY query = QUERY(store, rules[i].sql);
        if (query_next(&query))
            return error_set(error, STATUS_INTERNAL, "%s", rules[i].problem);
        TRY(query_finish(&query, error));
    }
    return STATUS_OK;
}

static Status check_batches(Database *store, Error *error) {
    AUTO_QUERY query = QUERY(store, "SELECT id FROM batch");
    while (query_next(&query)) {
        AUTO_ARENA arena = {0};
        Order order;
        TRY(batches_get_order(store, query_int(&query, 0), &arena, &order, error));
    }
    return query_finish(&query, error);
}

typedef struct {
    const Recipe *recipe;
    size_t dimension;
} Expected;

static Status check_frame(void *context, const StoredFrame *frame, Error *error) {
    const Expected *expected = context;
    if (!frame->descriptor.size)
        return STATUS_OK;
    if (recipe_check_descriptor(expected->recipe, frame->descriptor, error))
        return error_prefix(error, "frame %" PRId64, frame->provenance.id);
    if (recipe_dimension(expected->recipe, frame->descriptor) != expected->dimension)
        return error_set(error, STATUS_INTERNAL, "frame %" PRId64 " has the wrong length",
                         frame->provenance.id);
    return STATUS_OK;
}

static Status check_version(Database *store, const Version *version, Cues cues, Error *error) {
    AUTO_ARENA arena = {0};
    AUTO(Model) *model = NULL;
    FrameId *held;
    size_t count;
    TRY(versions_load(store, version->number, cues, &model, NULL, error));
    TRY(versions_held_frames(store, version->number, &arena, &held, &count, error));
    if (count != model_view(model)->frame_count ||
        (count && memcmp(held, model_held_ids(model, &arena), count * sizeof *held) != 0))
        return error_set(error, STATUS_INTERNAL,
                         "version %" PRId64 " lists other frames than are held for it",
                         version->number);
    return STATUS_OK;
}

Status store_check(Database *store, Error *error) {
    AUTO_ARENA arena = {0};
    AUTO(Recipe) *recipe = NULL;
    const char *text;
    Standing standing;
    Version *versions;
    size_t count;
    TRY(database_check(store, error));
    TRY(store_standing(store, &standing, error));
    TRY(store_recipe(store, &arena, &text, error));
    TRY(recipe_parse(text, &recipe, error));
    TRY(check_rules(store, error));
    TRY(check_batches(store, error));
    TRY(frames_visit_all(store, check_frame, &(Expected){recipe, standing.dimension}, error));
    TRY(versions_list(store, (Page){PAGE_START, INT32_MAX}, &arena, &versions, &count, error));
    for (size_t i = 0; i < count; i++)
        TRY(check_version(store, &versions[i], recipe_cues(recipe), error));
    return STATUS_OK;
}
