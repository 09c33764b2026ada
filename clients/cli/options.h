/* Every option of every command. */
#pragma once

#include "base/error.h"

#include <jansson.h>
#include <stdint.h>

typedef enum {
    /* Of every command. */
    OPTION_URL,
    OPTION_CACERT,
    OPTION_PATIENCE,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_VERSION,
    /* Of those that list them. */
    OPTION_PLACE,
    OPTION_RANGES,
    OPTION_POSES,
    OPTION_ROOMS,
    OPTION_START,
    OPTION_RATE,
    OPTION_SKIP_UNREADABLE,
    OPTION_BATCHES,
    OPTION_ROBOT,
    OPTION_SEQUENCE,
    OPTION_REPLACE,
    OPTION_EXPLAIN,
    OPTION_BATCH,
    OPTION_SINCE,
    OPTION_UNTIL,
    OPTION_POLYGON,
    OPTION_TIME,
    OPTION_STATE,
    OPTION_FLAGGED,
    OPTION_LAST,
    OPTION_NO_HISTORY,
    OPTION_OVERWRITE,
    OPTION_HAPROXY,
    OPTION_MAP,
    OPTION_NAME,
    OPTION_ENVIRONMENTS,
    OPTION_YES,
    OPTION_DRY_RUN,
    OPTION_COUNT
} OptionName;

/* Sets of options, as in WITH(ROBOT) | WITH(SINCE). */
typedef uint64_t OptionSet;
#define WITH(name) (UINT64_C(1) << OPTION_##name)
#define COMMON_OPTIONS (WITH(PLACE) - 1)

/* Checks typed text, and gives it as the API would take it. The caller releases `*out`. */
typedef Status ValueParser(const char *text, json_t **out, Error *error);
ValueParser parse_text, parse_whole;

typedef struct {
    const char *name;
    const char *argument; /* as help shows it; NULL for a switch */
    ValueParser *parse;   /* NULL for a switch, or for a path, which may be any bytes */
    const char *help;
} Option;

extern const Option options[OPTION_COUNT];

/* A name as the API spells it, with '_' for '-'. The caller frees it. */
char *option_api_name(const char *name);
