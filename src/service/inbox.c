#include "service/inbox.h"

#include "base/text.h"
#include "service/review.h"
#include "store/frames.h"

enum {
    INBOX_SIZE = 64
};

typedef struct {
    char *robot;
    Time time;
    Description description;
} Letter;

typedef struct {
    Letter *letters;
    size_t count;
} Post;

struct Inbox {
    pthread_mutex_t lock;
    Letter *letters;
    _Atomic size_t count;
};

Inbox *inbox_create(void) {
    Inbox *inbox = NEW(Inbox, 1);
    pthread_mutex_init(&inbox->lock, NULL);
    return inbox;
}

static Post take_all(Inbox *inbox) {
    LOCK(&inbox->lock);
    return (Post){TAKE(inbox->letters), atomic_exchange(&inbox->count, 0)};
}

static void discard(Post post) {
    for (size_t i = 0; i < post.count; i++) {
        free(post.letters[i].robot);
        description_clear(&post.letters[i].description);
    }
    free(post.letters);
}

void inbox_free(Inbox *inbox) {
    discard(take_all(inbox));
    pthread_mutex_destroy(&inbox->lock);
    free(inbox);
}

bool inbox_has_room(const Inbox *inbox) {
    return inbox->count < INBOX_SIZE;
}

void inbox_post(Inbox *inbox, const char *robot, Time time, Description *description) {
    LOCK(&inbox->lock);
    if (!inbox_has_room(inbox))
        return;
    *APPEND(inbox->letters, inbox->count) = (Letter){text_copy(robot), time, *description};
    *description = (Description){0};
}

static Status store_post(Environment *environment, Post post, Error *error) {
    Database *store = environment->store;
    FrameId id;
    TRY(frames_take_ids(store, post.count, &id, error));
    for (const Letter *letter = post.letters; post.count--; letter++) {
        StoredFrame frame = {{.id = id++, .robot = letter->robot, .time = letter->time},
                             .descriptor = buffer_bytes(&letter->description.descriptor)};
        /* A client's vector cannot be checked until one has been taught. */
        if ((int64_t)recipe_dimension(environment->recipe, frame.descriptor) ==
            environment->standing.dimension)
            TRY(frames_add(store, &frame, buffer_bytes(&letter->description.thumbnail), error));
    }
    return frames_trim_review(store, REVIEW_MAX_FRAMES, error);
}

Status inbox_deliver(Environment *environment, Error *error) {
    if (!environment->inbox->count)
        return STATUS_OK;
    USE_STORE(environment, error);
    Post post = take_all(environment->inbox);
    Status status = STATUS_OK;
    if (environment->options.review && !environment->options.frozen) {
        status = database_begin(store, false, error);
        if (!status)
            status =
                environment_commit(environment, store_post(environment, post, error), NULL, error);
    }
    discard(post);
    return status;
}
