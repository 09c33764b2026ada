/* A small allocation that fails ends the process, so large work must be refused while there is
 * still room. Each kind of it gets a share of the cap. */
#include "daemon/memory_cap.h"

#include "base/log.h"

#include <inttypes.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/param.h>
#include <sys/resource.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name cannot have them */
#define LIMIT(part, field) #field, offsetof(Configuration, part.field)

static const struct {
    const char *name;
    size_t offset;
    double share, megabytes_each;
} limits[] = {
    {LIMIT(server, max_memory_mb), 0.125, 1},
    {LIMIT(server, max_spool_mb), 0.125, 1},       /* a body on disk is mapped to be read */
    {LIMIT(server, max_connections), 0.1, 1.2},    /* its stack and buffer, and a surplus one's */
    {LIMIT(service, max_batch_frames), 0.1, 0.05}, /* described, in two batches and in a cache */
    {LIMIT(service, decoding_memory_mb), 0.2, 1},
    {LIMIT(service, learning_memory_mb), 0.25, 1},
    {LIMIT(service, cache_mb), 0.05, 1},
};

enum {
    WORKER_STACK = 1 << 20
};

static rlim_t cap_on(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) ? RLIM_INFINITY : limit.rlim_cur;
}

/* Otherwise each thread sets aside 8 MB for its stack, and each of malloc's arenas 64 MB. */
static void reserve_fewer_addresses(void) {
    mallopt(M_ARENA_MAX, 2);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

Configuration memory_cap_fit(Configuration configuration) {
    rlim_t cap = MIN(cap_on(RLIMIT_AS), cap_on(RLIMIT_DATA));
    if (cap == RLIM_INFINITY)
        return configuration;
    reserve_fewer_addresses();
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        int64_t *limit = (int64_t *)((char *)&configuration + limits[i].offset);
        int64_t fits = (int64_t)((double)(cap >> 20) * limits[i].share / limits[i].megabytes_each);
        if (*limit <= fits)
            continue;
        *limit = fits;
        log_line(LOG_INFO, "%s is lowered to %" PRId64 ", to fit the cap on memory", limits[i].name,
                 fits);
    }
    return configuration;
}
