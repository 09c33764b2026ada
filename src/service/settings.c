#include "service/settings.h"

#include "base/text.h"
#include "service/queue.h"
#include "service/snapshot.h"
#include "store/frames.h"

#include <string.h>

static const char *const triggers[] = {"any-place", "every-place", NULL};

const Setting option_settings[] = {
    {"features", SETTING_TEXT, offsetof(Options, features), "robust",
     .help = "how frames are described: robust, paper, sift, vector or a CRFH expression"},
    {"thumbnails", SETTING_SWITCH, offsetof(Options, thumbnails), "true",
     .help = "keep a small picture of each frame; switching it off erases those kept"},
    {"hold_flagged", SETTING_SWITCH, offsetof(Options, hold_flagged), "false",
     .help = "hold a batch that contradicts what is known, until it is approved"},
    {"review", SETTING_SWITCH, offsetof(Options, review), "false",
     .help = "keep frames that were not recognised, for a person to label"},
    {"trigger", SETTING_CHOICE, offsetof(Options, trigger), "any-place",
     "single frames form a batch once any place, or every place, has enough", .choices = triggers},
    {"trigger_frames", SETTING_INTEGER, offsetof(Options, trigger_frames), "50",
     "how many frames of a place are enough", .least = 1, .most = 1000},
    {"quiet_seconds", SETTING_NUMBER, offsetof(Options, quiet_seconds), "10",
     "a robot's frames form a batch once it has sent none for this long; 0 means never", .least = 0,
     .most = 86400},
    {"frozen", SETTING_SWITCH, offsetof(Options, frozen), "false",
     .help = "refuse every change, as while the environment is being moved"},
    {0},
};

Status settings_assign(Settings *settings, const Assignment *assignments, size_t count,
                       Error *error) {
    for (const Assignment *given = assignments; count--; given++) {
        const Setting *option = settings_find(option_settings, given->name);
        const Setting *learning = settings_find(learn_settings, given->name);
        if (option)
            TRY(setting_parse(option, &settings->options, given->value, error));
        else if (learning)
            TRY(setting_parse(learning, &settings->learning, given->value, error));
        else
            return error_set(error, STATUS_INVALID, "there is no setting \"%s\"", given->name);
    }
    return STATUS_OK;
}

static Settings settings_of(Environment *environment) {
    LOCK(&environment->lock);
    return (Settings){environment->options, environment->snapshot->view->settings};
}

/* Assigns, except that the features may only be given as they are, in any spelling. */
static Status revise(Environment *environment, Settings *settings, const Assignment *assignments,
                     size_t count, Error *error) {
    Options former = settings->options;
    TRY(settings_assign(settings, assignments, count, error));
    if (text_equal(settings->options.features, former.features))
        return STATUS_OK;
    AUTO(Recipe) *recipe = NULL;
    TRY(recipe_parse(settings->options.features, &recipe, error));
    if (!text_equal(recipe_text(recipe), recipe_text(environment->recipe)))
        return error_set(error, STATUS_CONFLICT,
                         "%s has the features \"%s\", and features cannot change; "
                         "create another environment",
                         environment->name, former.features);
    memcpy(settings->options.features, former.features, sizeof former.features);
    return STATUS_OK;
}

Status settings_confirm(Environment *environment, const Assignment *assignments, size_t count,
                        Error *error) {
    Settings now = settings_of(environment), wanted = now;
    TRY(revise(environment, &wanted, assignments, count, error));
    const Setting *option = settings_differ(option_settings, &now.options, &wanted.options);
    const Setting *learning = settings_differ(learn_settings, &now.learning, &wanted.learning);
    if (!option && !learning)
        return STATUS_OK;
    AUTO_FREE char *value =
        option ? setting_format(option, &now.options) : setting_format(learning, &now.learning);
    return error_set(error, STATUS_CONFLICT,
                     "%s already exists, with %s set to %s; change its settings with PATCH",
                     environment->name, (option ? option : learning)->name, value);
}

static Status write_options(Database *store, const Options *former, const Options *next,
                            Error *error) {
    bool drops_thumbnails = former->thumbnails && !next->thumbnails;
    bool drops_review = former->review && !next->review;
    if (drops_thumbnails)
        TRY(frames_drop_thumbnails(store, error));
    if (drops_review)
        TRY(frames_trim_review(store, 0, error));
    if (drops_thumbnails || drops_review)
        TRY(store_note_erasure(store, error));
    return store_save_options(store, option_settings, next, error);
}

static Status change_options(Environment *environment, const Assignment *assignments, size_t count,
                             Error *error) {
    USE_STORE(environment, error);
    Settings next = settings_of(environment);
    TRY(revise(environment, &next, assignments, count, error));
    if (settings_differ(option_settings, &environment->options, &next.options)) {
        TRY(database_begin(store, true, error));
        Status status = write_options(store, &environment->options, &next.options, error);
        TRY(environment_commit(environment, status, NULL, error));
        if (!next.options.thumbnails)
            environment->last_bare_frame = environment->standing.last_frame;
        environment->quiet_at = 0;
        pthread_mutex_lock(&environment->lock);
        environment->options = next.options;
        pthread_mutex_unlock(&environment->lock);
    }
    return environment_scrub(environment, error);
}

static Status change_learning(Environment *environment, const Assignment *assignments, size_t count,
                              Error *error) {
    AUTO_ARENA arena = {0};
    Assignment *chosen = ARENA_NEW(&arena, Assignment, count);
    Change change = CHANGE_NONE;
    change.settings = chosen;
    for (size_t i = 0; i < count; i++)
        if (settings_find(learn_settings, assignments[i].name))
            chosen[change.setting_count++] = assignments[i];
    Batch batch;
    TRY(queue_perform(environment, KIND_SETTINGS, &change, &arena, &batch, error));
    if (batch.state == STATE_QUEUED)
        return error_set(error, STATUS_UNAVAILABLE,
                         "the change is queued, and takes effect once the server learns again");
    return STATUS_OK;
}

Status environment_configure(Environment *environment, const Assignment *settings, size_t count,
                             Error *error) {
    Settings now = settings_of(environment), wanted = now;
    TRY(revise(environment, &wanted, settings, count, error));
    bool relearns = settings_differ(learn_settings, &now.learning, &wanted.learning);
    bool thaws = now.options.frozen && !wanted.options.frozen;
    if (!thaws && settings_differ(option_settings, &now.options, &wanted.options))
        TRY(environment_check_writable(environment, error));
    if (thaws)
        TRY(change_options(environment, settings, count, error));
    if (relearns)
        TRY(change_learning(environment, settings, count, error));
    return change_options(environment, settings, count, error);
}
