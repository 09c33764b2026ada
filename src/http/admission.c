#include "http/admission.h"

#include "base/lock.h"
#include "base/memory.h"
#include "base/text.h"

/* Requests up to this size, which are mostly predictions, may use the last eighth of the memory
 * and are outside the shares, so that uploads cannot shut them out. */
enum {
    SMALL_REQUEST = 2 << 20
};

struct Admission {
    pthread_mutex_t lock;
    size_t requests, limit[RESOURCE_COUNT], held[RESOURCE_COUNT];
    LIST_HEAD(, Ticket) tickets;
};

static const char *const resource_settings[] = {"max_memory_mb", "max_spool_mb"};

Admission *admission_create(size_t requests, size_t memory, size_t spool) {
    Admission *admission = NEW(Admission, 1);
    *admission = (Admission){
        .lock = PTHREAD_MUTEX_INITIALIZER, .requests = requests, .limit = {memory, spool}};
    return admission;
}

void admission_free(Admission *admission) {
    pthread_mutex_destroy(&admission->lock);
    free(admission);
}

/* Robots of one name in two environments are two robots. */
static bool same_caller(const Ticket *a, const Ticket *b) {
    return a->token == b->token && text_equal(a->robot, b->robot) &&
           text_equal(a->environment, b->environment);
}

static Status check_request_shares(const Admission *admission, const Ticket *ticket, Error *error) {
    size_t of_caller = 0, of_environment = 0;
    const Ticket *other;
    LIST_FOREACH(other, &admission->tickets, link) {
        of_caller += same_caller(other, ticket);
        of_environment += text_equal(other->environment, ticket->environment);
    }
    if (of_caller >= admission->requests / 4)
        return error_set(error, STATUS_BUSY,
                         "this caller already has %zu requests in flight; let some finish",
                         of_caller);
    if (of_environment >= admission->requests / 2)
        return error_set(error, STATUS_BUSY,
                         "this environment already has %zu requests in flight; try again shortly",
                         of_environment);
    return STATUS_OK;
}

Status admission_enter(Admission *admission, Ticket *ticket, Error *error) {
    LOCK(&admission->lock);
    TRY(check_request_shares(admission, ticket, error));
    ticket->admission = admission;
    LIST_INSERT_HEAD(&admission->tickets, ticket, link);
    return STATUS_OK;
}

static Status check_room(const Ticket *ticket, Resource resource, size_t bytes, Error *error) {
    const Admission *admission = ticket->admission;
    size_t limit = admission->limit[resource], own = ticket->held[resource] + bytes;
    bool small = own <= SMALL_REQUEST;
    size_t room = resource == RESOURCE_MEMORY && !small ? limit - limit / 8 : limit;
    if (own > room)
        return error_set(error, STATUS_TOO_LARGE,
                         "this request needs %zu MB, more than the server's %s allows; send less "
                         "at a time",
                         own >> 20, resource_settings[resource]);

    size_t beside = 0;
    const Ticket *other;
    LIST_FOREACH(other, &admission->tickets, link) {
        if (other != ticket && other->held[resource] > SMALL_REQUEST &&
            text_equal(other->environment, ticket->environment))
            beside += other->held[resource];
    }
    if (!small && beside && beside + own > limit / 2)
        return error_set(error, STATUS_BUSY,
                         "this environment already has %zu MB of uploads in flight; let them "
                         "finish",
                         beside >> 20);
    if (admission->held[resource] + bytes > room)
        return error_set(error, STATUS_UNAVAILABLE,
                         "requests in flight have used up the server's %s; try again shortly",
                         resource_settings[resource]);
    return STATUS_OK;
}

Status ticket_reserve(Ticket *ticket, Resource resource, size_t bytes, Error *error) {
    Admission *admission = ticket->admission;
    LOCK(&admission->lock);
    TRY(check_room(ticket, resource, bytes, error));
    ticket->held[resource] += bytes;
    admission->held[resource] += bytes;
    return STATUS_OK;
}

Status ticket_listen(Ticket *ticket, size_t limit, Error *error) {
    Admission *admission = ticket->admission;
    size_t open = 0;
    const Ticket *other;
    LOCK(&admission->lock);
    LIST_FOREACH(other, &admission->tickets, link) {
        open += other->listens && other->token == ticket->token;
    }
    ticket->listens = !ticket->token || !open || open < limit / 2;
    if (ticket->listens)
        return STATUS_OK;
    return error_set(error, STATUS_BUSY,
                     "this token already has %zu streams of events open; close some", open);
}

void ticket_leave(Ticket *ticket) {
    Admission *admission = TAKE(ticket->admission);
    if (!admission)
        return;
    LOCK(&admission->lock);
    for (int resource = 0; resource < RESOURCE_COUNT; resource++)
        admission->held[resource] -= ticket->held[resource];
    LIST_REMOVE(ticket, link);
}

size_t admission_held(Admission *admission, Resource resource) {
    LOCK(&admission->lock);
    return admission->held[resource];
}
