/* Giving values to an environment's settings, which lie in two tables. */
#pragma once

#include "service/environment.h"

typedef struct {
    Options options;
    LearnSettings learning;
} Settings;

/* Fails on a name that is in neither table, or a value that its row refuses. */
Status settings_assign(Settings *settings, const Assignment *assignments, size_t count,
                       Error *error);

/* Succeeds if the assignments would change nothing, and fails as a conflict otherwise. */
Status settings_confirm(Environment *environment, const Assignment *assignments, size_t count,
                        Error *error);
