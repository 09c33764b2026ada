#include "base/partner.h"

#include "base/clock.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

#define SPIN_SECONDS 0.0003
enum {
    NAP_MICROSECONDS = 50
};

/* Of the second half. Whoever moves it on from OFFERED runs it. */
typedef enum {
    DONE,
    OFFERED,
    TAKEN,
    STOPPING,
} State;

struct Partner {
    pthread_t thread;
    sem_t bell;
    _Atomic State state;
    HalfJob *job;
    void *context;
};

static void run_unless_taken(Partner *partner) {
    State offered = OFFERED;
    if (!atomic_compare_exchange_strong(&partner->state, &offered, TAKEN))
        return;
    partner->job(partner->context, 1);
    partner->state = DONE;
}

static void *serve(void *argument) {
    Partner *partner = argument;
    while (partner->state != STOPPING) {
        sem_wait(&partner->bell);
        run_unless_taken(partner);
    }
    return NULL;
}

Partner *partner_create(void) {
    AUTO_FREE Partner *partner = NEW(Partner, 1);
    sem_init(&partner->bell, 0, 0);
    return pthread_create(&partner->thread, NULL, serve, partner) ? NULL : TAKE(partner);
}

void partner_free(Partner *partner) {
    if (!partner)
        return;
    partner->state = STOPPING;
    sem_post(&partner->bell);
    pthread_join(partner->thread, NULL);
    sem_destroy(&partner->bell);
    free(partner);
}

void partner_share(Partner *partner, HalfJob *job, void *context) {
    if (!partner) {
        job(context, 0);
        job(context, 1);
        return;
    }
    partner->job = job;
    partner->context = context;
    partner->state = OFFERED;
    sem_post(&partner->bell);
    job(context, 0);
    run_unless_taken(partner);
    /* The halves mostly end close together, and waking from a sleep would take longer. */
    for (double until = clock_seconds() + SPIN_SECONDS; partner->state != DONE;)
        if (clock_seconds() < until)
            sched_yield();
        else
            usleep(NAP_MICROSECONDS);
}
