#include "service/workspaces.h"

struct Workspaces {
    int count;
    Workspace *all;
    Workspace alone; /* with a partner, for a prediction that has the server to itself */
    sem_t available;
    pthread_mutex_t lock;
    Workspace **idle; /* a stack, so that the one whose memory is warm is used again */
    int idle_count, lent;
};

Workspaces *workspaces_create(int processors) {
    Workspaces *workspaces = NEW(Workspaces, 1);
    int count = workspaces->count = workspaces->idle_count = 2 * processors + 2;
    workspaces->all = NEW(Workspace, count);
    workspaces->idle = NEW(Workspace *, count);
    for (int i = 0; i < count; i++) {
        workspaces->all[i].describer = describer_create(NULL);
        workspaces->idle[i] = &workspaces->all[i];
    }
    workspaces->alone.partner = processors > 1 ? partner_create() : NULL;
    workspaces->alone.describer = describer_create(workspaces->alone.partner);
    sem_init(&workspaces->available, 0, count);
    pthread_mutex_init(&workspaces->lock, NULL);
    return workspaces;
}

static void workspace_clear(Workspace *workspace) {
    partner_free(workspace->partner);
    describer_free(workspace->describer);
    description_clear(&workspace->description);
}

void workspaces_free(Workspaces *workspaces) {
    for (int i = 0; i < workspaces->count; i++)
        workspace_clear(&workspaces->all[i]);
    workspace_clear(&workspaces->alone);
    pthread_mutex_destroy(&workspaces->lock);
    sem_destroy(&workspaces->available);
    free(workspaces->idle);
    free(workspaces->all);
    free(workspaces);
}

int workspaces_share(const Workspaces *workspaces) {
    return workspaces->count - 2;
}

Status workspace_borrow(Environment *environment, Workspace **out, Error *error) {
    Workspaces *workspaces = environment->service->workspaces;
    if (!semaphore_take(&environment->turns, PREDICTION_PATIENCE_SECONDS))
        return error_set(error, STATUS_BUSY,
                         "%s is being asked faster than it can answer; try again shortly",
                         environment->name);
    if (!semaphore_take(&workspaces->available, PREDICTION_PATIENCE_SECONDS)) {
        sem_post(&environment->turns);
        return error_set(error, STATUS_UNAVAILABLE, "the server is overloaded; try again shortly");
    }
    LOCK(&workspaces->lock);
    bool alone = !workspaces->lent++ && !pool_is_busy(environment->service->pool);
    *out = alone ? &workspaces->alone : workspaces->idle[--workspaces->idle_count];
    return STATUS_OK;
}

void workspace_return(Environment *environment, Workspace *workspace) {
    Workspaces *workspaces = environment->service->workspaces;
    pthread_mutex_lock(&workspaces->lock);
    workspaces->lent--;
    if (workspace != &workspaces->alone)
        workspaces->idle[workspaces->idle_count++] = workspace;
    pthread_mutex_unlock(&workspaces->lock);
    sem_post(&workspaces->available);
    sem_post(&environment->turns);
}
