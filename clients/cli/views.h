/* The API's replies as tables and sentences. */
#pragma once

#include "command.h"

View view_environments, view_environment, view_created, view_settings, view_vectors, view_robots,
    view_versions, view_comparison, view_pin, view_download, view_check, view_tokens, view_secret;

/* A list of the history's rows, or one in full. */
View view_history;
/* A new row of the history, or a dry run. */
View view_change;

/* What a person should know of a batch that was taught: that it is flagged, held or failed, and
 * which frames were left out. */
void view_warnings(json_t *batch);
/* The most frequent of a list of {taught, guessed, count}. */
void view_confusions(json_t *confusions);
