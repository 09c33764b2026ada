#include "command.h"
#include "views.h"

#define READING (WITH(START) | WITH(RATE) | WITH(SKIP_UNREADABLE))
#define LABELLING (READING | WITH(PLACE) | WITH(RANGES) | WITH(POSES) | WITH(ROOMS))
#define FILTERS (WITH(PLACE) | WITH(ROBOT) | WITH(BATCH) | WITH(SINCE) | WITH(UNTIL))
#define CORRECTING (FILTERS | WITH(POLYGON) | WITH(DRY_RUN))

const Command commands[] = {
    {"environments", "", "List the environments", 0, run_list, view_environments, "GET",
     "/v1/environments"},
    {"create", "ENV [SETTING=VALUE...]", "Create an environment", 0, run_settings, view_created,
     "PUT", ENVIRONMENT},
    {"show", "ENV", "Show statistics, places and settings", 0, run_call, view_environment, "GET",
     ENVIRONMENT},
    {"set", "ENV SETTING=VALUE...", "Change settings", 0, run_settings, view_settings, "PATCH",
     ENVIRONMENT},
    {"destroy", "ENV", "Delete an environment for good", WITH(YES), run_destroy, NULL, "DELETE",
     ENVIRONMENT},

    {"teach", "ENV SOURCE...", "Teach labelled frames",
     LABELLING | WITH(BATCHES) | WITH(ROBOT) | WITH(SEQUENCE) | WITH(REPLACE) | WITH(DRY_RUN),
     run_teach, view_teaching, NULL, NULL},
    {"predict", "ENV SOURCE...", "Ask where frames were taken",
     READING | WITH(ROBOT) | WITH(EXPLAIN), run_predict, view_predictions, NULL, NULL},
    {"follow", "ENV VIDEO", "Track a video or a stream from place to place",
     WITH(START) | WITH(RATE) | WITH(ROBOT), run_follow, NULL, NULL, NULL},
    {"test", "ENV SOURCE...", "Measure accuracy on labelled frames", LABELLING, run_test, view_test,
     NULL, NULL},
    {"vectors", "ENV", "List the frames that the model keeps", FILTERS, run_list, view_vectors,
     "GET", ENVIRONMENT "/vectors"},
    {"robots", "ENV", "List the robots, and where they are", 0, run_list, view_robots, "GET",
     ENVIRONMENT "/robots"},

    {"history", "ENV [BATCH]", "List every change, or show one in full",
     WITH(ROBOT) | WITH(STATE) | WITH(FLAGGED) | WITH(LAST), run_history, view_history, "GET",
     ENVIRONMENT "/batches"},
    {"approve", "ENV BATCH", "Learn a batch that is held", 0, run_call, view_change, "POST",
     ENVIRONMENT "/batches/{1}/approve"},
    {"reject", "ENV BATCH", "Discard a batch that is held", 0, run_call, view_change, "POST",
     ENVIRONMENT "/batches/{1}/reject"},
    {"versions", "ENV", "List the versions that are kept", 0, run_list, view_versions, "GET",
     ENVIRONMENT "/versions"},
    {"compare", "ENV VERSION [VERSION]", "Count vectors gained and lost between versions", 0,
     run_compare, view_comparison, "GET", ENVIRONMENT "/versions/{1}/compare"},
    {"pin", "ENV VERSION", "Keep a version until it is unpinned", 0, run_pin, view_pin, "PATCH",
     ENVIRONMENT "/versions/{1}"},
    {"unpin", "ENV VERSION", "Let a version expire", 0, run_pin, view_pin, "PATCH",
     ENVIRONMENT "/versions/{1}"},

    {"rollback", "ENV [VERSION]", "Go back to a version, or to a time", WITH(TIME) | WITH(DRY_RUN),
     run_rollback, view_change, NULL, NULL},
    {"retract", "ENV [BATCH]", "Undo a batch, or what a robot taught since a time",
     WITH(ROBOT) | WITH(SINCE) | WITH(DRY_RUN), run_retract, view_change, NULL, NULL},
    {"relabel", "ENV PLACE [VECTOR...]", "Give the vectors that match to another place", CORRECTING,
     run_relabel, view_change, NULL, NULL},
    {"delete", "ENV [VECTOR...]", "Delete the vectors that match, or a whole place", CORRECTING,
     run_delete, view_change, NULL, NULL},
    {"erase", "ENV VECTOR", "Wipe a frame from the disk, old versions included", WITH(DRY_RUN),
     run_erase, view_change, NULL, NULL},
    {"rename", "ENV PLACE NAME", "Rename a place, or merge it into another", WITH(DRY_RUN),
     run_rename, view_change, NULL, NULL},

    {"export", "ENV FILE", "Save an environment as one file", WITH(NO_HISTORY), run_download,
     view_download, "GET", ENVIRONMENT "/export"},
    {"import", "ENV FILE", "Create an environment from an export", WITH(OVERWRITE), run_import,
     view_created, "POST", ENVIRONMENT "/import"},
    {"move", "ENV URL", "Move an environment to another daemon", WITH(HAPROXY) | WITH(MAP),
     run_move, view_move, NULL, NULL},
    {"backup", "FILE", "Save the whole store as a tar file", 0, run_download, view_download, "GET",
     "/v1/backup"},
    {"check", "", "Check the integrity of the store", 0, run_check, view_check, "GET", "/v1/check"},

    {"tokens", "", "List the tokens", 0, run_list, view_tokens, "GET", "/v1/tokens"},
    {"grant", "ROLE", "Make a token that may read, predict, teach or admin",
     WITH(NAME) | WITH(ENVIRONMENTS) | WITH(ROBOT), run_grant, view_secret, "POST", "/v1/tokens"},
    {"revoke", "ID", "Revoke a token", 0, run_call, NULL, "DELETE", "/v1/tokens/{0}"},
    {0},
};
