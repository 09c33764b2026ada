#include "service/feed.h"

enum {
    RING_SIZE = 256
};

struct Feed {
    pthread_mutex_t lock;
    pthread_cond_t news;
    Event *ring; /* only while somebody listens */
    uint64_t posted;
    int listeners;
    bool ended;
};

struct Listener {
    Environment *environment;
    uint64_t heard;
};

Feed *feed_create(void) {
    Feed *feed = NEW(Feed, 1);
    pthread_mutex_init(&feed->lock, NULL);
    pthread_cond_init(&feed->news, NULL);
    return feed;
}

void feed_free(Feed *feed) {
    pthread_cond_destroy(&feed->news);
    pthread_mutex_destroy(&feed->lock);
    free(feed);
}

void feed_post(Feed *feed, const Event *event) {
    LOCK(&feed->lock);
    if (!feed->ring)
        return;
    feed->ring[feed->posted++ % RING_SIZE] = *event;
    pthread_cond_broadcast(&feed->news);
}

void feed_end(Feed *feed) {
    LOCK(&feed->lock);
    feed->ended = true;
    pthread_cond_broadcast(&feed->news);
}

Status listener_open(Environment *environment, Listener **out, Error *error) {
    Service *service = environment->service;
    if (++service->listeners > service->config.max_listeners) {
        service->listeners--;
        return error_set(error, STATUS_UNAVAILABLE,
                         "the server has its limit of %d listeners; try again later",
                         (int)service->config.max_listeners);
    }
    Feed *feed = environment->feed;
    LOCK(&feed->lock);
    if (!feed->listeners++)
        feed->ring = NEW(Event, RING_SIZE);
    *out = NEW(Listener, 1);
    **out = (Listener){environment_retain(environment), feed->posted};
    return STATUS_OK;
}

void listener_close(Listener *listener) {
    AUTO(Environment) *environment = listener->environment;
    Feed *feed = environment->feed;
    environment->service->listeners--;
    free(listener);
    LOCK(&feed->lock);
    if (!--feed->listeners)
        free(TAKE(feed->ring));
}

void listener_next(Listener *listener, double seconds, Event *out) {
    Feed *feed = listener->environment->feed;
    struct timespec deadline = deadline_after(seconds);
    LOCK(&feed->lock);
    while (!feed->ended && listener->heard == feed->posted &&
           !pthread_cond_clockwait(&feed->news, &feed->lock, CLOCK_MONOTONIC, &deadline))
        ;
    if (feed->posted - listener->heard > RING_SIZE)
        listener->heard = feed->posted - RING_SIZE;
    if (listener->heard < feed->posted)
        *out = feed->ring[listener->heard++ % RING_SIZE];
    else
        *out = (Event){.kind = feed->ended ? EVENT_END : EVENT_NONE};
}
