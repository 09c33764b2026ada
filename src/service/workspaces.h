/* The scratch memory that predictions borrow. There are only a few workspaces, which bounds both
 * memory and the predictions that run at once, and no environment may hold them all. */
#pragma once

#include "service/internal.h"

#define PREDICTION_PATIENCE_SECONDS 2.0

typedef struct {
    Partner *partner; /* or NULL */
    Describer *describer;
    Description description;
} Workspace;

Workspaces *workspaces_create(int processors);
void workspaces_free(Workspaces *workspaces);

/* How many one environment may hold. */
int workspaces_share(const Workspaces *workspaces);

/* Waits its turn, but not for long. */
Status workspace_borrow(Environment *environment, Workspace **out, Error *error);
void workspace_return(Environment *environment, Workspace *workspace);
