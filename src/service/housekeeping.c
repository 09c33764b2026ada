#include "service/housekeeping.h"

#include "service/cache.h"
#include "service/gather.h"
#include "service/inbox.h"
#include "service/queue.h"
#include "service/registry.h"

#include <malloc.h>

#define TICK_SECONDS 0.1
#define IDLE_SECONDS 0.3
#define RETRY_SECONDS 1.0
#define REPAIR_SECONDS 5.0

void housekeeping_note_lull(Environment *environment) {
    environment->lull = true;
    sem_post(&environment->service->bell);
}

/* Failures here need no report: each chore comes round again. */
static Status tend_store(Environment *environment, bool repair, Error *error) {
    double written_at = environment->written_at;
    bool lull = atomic_exchange(&environment->lull, false);
    bool tidy = written_at && (lull || clock_seconds() - written_at > IDLE_SECONDS);
    bool scrub = repair && environment_standing(environment).unscrubbed;
    if (!tidy && !scrub)
        return STATUS_OK;
    USE_STORE(environment, error);
    environment->written_at = 0;
    store_tidy(store);
    return scrub ? environment_scrub(environment, error) : STATUS_OK;
}

static void tend(Environment *environment, bool retry, bool repair) {
    Error ignored;
    if (!environment->loaded) {
        if (repair && environment->problem.status != STATUS_INTERNAL)
            registry_reload(environment->service, environment);
        return;
    }
    if (retry)
        queue_retry(environment);
    gather_quiet_robots(environment, &ignored);
    inbox_deliver(environment, &ignored);
    tend_store(environment, repair, &ignored);
}

typedef struct {
    double used_at;
    Cache *cache;
} Use;

static int compare_uses(const void *a, const void *b) {
    double first = ((const Use *)a)->used_at, second = ((const Use *)b)->used_at;
    return (first > second) - (first < second);
}

/* Empties the caches that are idle and then, the longest unused first, those past the budget. */
static void evict_caches(Service *service, const Roll *roll) {
    AUTO_FREE Use *uses = NEW(Use, roll->count);
    size_t count = 0;
    for (size_t i = 0; i < roll->count; i++) {
        uses[count] = (Use){cache_used_at(roll->items[i]->cache), roll->items[i]->cache};
        count += uses[count].used_at != 0;
    }
    qsort(uses, count, sizeof *uses, compare_uses);
    bool freed = false;
    for (size_t i = 0; i < count; i++)
        if (clock_seconds() - uses[i].used_at > service->config.cache_seconds ||
            service->cache_bytes > service->config.cache_mb * MEGABYTE)
            freed |= cache_evict(uses[i].cache);
    if (freed)
        malloc_trim(0);
}

static bool is_due(double *next, double interval) {
    double now = clock_seconds();
    if (now < *next)
        return false;
    *next = now + interval;
    return true;
}

void *housekeeping_run(void *argument) {
    Service *service = argument;
    malloc_trim(0); /* of what loading took */
    double retry_at = 0, repair_at = 0;
    for (; !service->stopping; semaphore_take(&service->bell, TICK_SECONDS)) {
        bool retry = is_due(&retry_at, RETRY_SECONDS), repair = is_due(&repair_at, REPAIR_SECONDS);
        AUTO_ROLL roll = registry_roll(service);
        for (size_t i = 0; i < roll.count && !service->stopping; i++)
            tend(roll.items[i], retry, repair);
        evict_caches(service, &roll);
    }
    return NULL;
}
