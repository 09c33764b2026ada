#include "service/cache.h"

#include "base/ids.h"
#include "feature/bank.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    StoredFrame frame;
    Arena arena;
} Kept;

typedef struct {
    FrameId id;
    Kept *kept;
} Entry;

struct Cache {
    Environment *environment;
    pthread_mutex_t lock;
    Entry *entries; /* in order of id */
    size_t count;
    Distances *distances;
    int64_t bytes; /* as counted in the service's total */
    _Atomic double used_at;
};

Cache *cache_create(Environment *environment) {
    Cache *cache = NEW(Cache, 1);
    cache->environment = environment;
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void cache_free(Cache *cache) {
    cache_evict(cache);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

void cache_open(Cache *cache) {
    pthread_mutex_lock(&cache->lock);
}

void cache_close(Cache *cache) {
    int64_t bytes = cache->distances ? distances_bytes(cache->distances) : 0;
    for (size_t i = 0; i < cache->count; i++)
        bytes += sizeof(Kept) + cache->entries[i].kept->frame.descriptor.size;
    cache->environment->service->cache_bytes += bytes - cache->bytes;
    cache->bytes = bytes;
    cache->used_at = bytes ? clock_seconds() : 0;
    pthread_mutex_unlock(&cache->lock);
}

static Entry *find(const Cache *cache, FrameId id) {
    return cache->count ? bsearch(&id, cache->entries, cache->count, sizeof(Entry), ids_compare)
                        : NULL;
}

/* SQLite does not notice damage within a value, and the learner trusts what it is given. */
static Status check_frame(const Cache *cache, const StoredFrame *frame, Error *error) {
    const Recipe *recipe = cache->environment->recipe;
    if (frame->place &&
        (!frame->descriptor.size || !recipe_check_descriptor(recipe, frame->descriptor, error)))
        return STATUS_OK;
    return error_set(error, STATUS_INTERNAL,
                     "frame %" PRId64 " is damaged; restore the store from a backup or an export",
                     frame->provenance.id);
}

static const StoredFrame *keep(Cache *cache, const StoredFrame *frame) {
    FrameId id = frame->provenance.id;
    const Entry *known = find(cache, id);
    if (known)
        return &known->kept->frame;
    Kept *kept = NEW(Kept, 1);
    Bytes descriptor = frame->descriptor;
    descriptor.data = arena_adopt(&kept->arena, memory_copy(descriptor.data, descriptor.size, 1));
    kept->frame = (StoredFrame){provenance_copy(&frame->provenance, &kept->arena),
                                arena_text(&kept->arena, frame->place), descriptor};
    Entry *entry = APPEND(cache->entries, cache->count);
    for (; entry > cache->entries && entry[-1].id > id; entry--)
        *entry = entry[-1];
    *entry = (Entry){id, kept};
    return &kept->frame;
}

typedef struct {
    Cache *cache;
    const StoredFrame **frames;
    size_t count;
} Collection;

static Status collect(void *context, const StoredFrame *frame, Error *error) {
    Collection *collection = context;
    TRY(check_frame(collection->cache, frame, error));
    *APPEND(collection->frames, collection->count) = keep(collection->cache, frame);
    return STATUS_OK;
}

static Status keep_visited(void *context, const StoredFrame *frame, Error *error) {
    TRY(check_frame(context, frame, error));
    keep(context, frame);
    return STATUS_OK;
}

Status cache_get(Cache *cache, FrameId id, const StoredFrame **out, Error *error) {
    if (!find(cache, id)) {
        USE_STORE(cache->environment, error);
        TRY(frames_visit_one(store, id, keep_visited, cache, error));
    }
    const Entry *entry = find(cache, id);
    if (!entry || !entry->kept->frame.descriptor.size)
        return error_set(error, STATUS_INTERNAL, "frame %" PRId64 " is erased", id);
    *out = &entry->kept->frame;
    return STATUS_OK;
}

Status cache_get_batch(Cache *cache, int64_t batch, Arena *arena, const StoredFrame ***out,
                       size_t *count, Error *error) {
    USE_STORE(cache->environment, error);
    Collection collection = {.cache = cache};
    Status status = frames_visit_batch(store, batch, collect, &collection, error);
    *out = arena_adopt(arena, collection.frames);
    *count = collection.count;
    return status;
}

static Status measure(void *context, const FrameId *frames, size_t count, size_t first,
                      float *const *rows, Error *error) {
    Cache *cache = context;
    Environment *environment = cache->environment;
    /* A long batch is measured in many steps, so this is where it can be called off. */
    if (environment->service->stopping || environment->retired)
        return error_set(error, STATUS_UNAVAILABLE, "learning was called off");
    AUTO_FREE Bytes *descriptors = NEW(Bytes, count);
    for (size_t i = 0; i < count; i++) {
        const StoredFrame *frame;
        TRY(cache_get(cache, frames[i], &frame, error));
        descriptors[i] = frame->descriptor;
    }
    return bank_measure_triangle(environment->recipe, descriptors, count, first, rows,
                                 environment->service->pool, error);
}

Distances *cache_distances(Cache *cache) {
    if (!cache->distances)
        cache->distances =
            distances_create(recipe_cues(cache->environment->recipe).count, measure, cache);
    return cache->distances;
}

static void keep_only(Cache *cache, const FrameId *ids, size_t count) {
    Entry *entries = TAKE(cache->entries);
    size_t former = cache->count;
    cache->count = 0;
    for (size_t i = 0; i < former; i++)
        if (ids_contain(ids, count, entries[i].id)) {
            *APPEND(cache->entries, cache->count) = entries[i];
        } else {
            arena_clear(&entries[i].kept->arena);
            free(entries[i].kept);
        }
    free(entries);
}

void cache_trim(Cache *cache, const Model *model) {
    AUTO_ARENA arena = {0};
    keep_only(cache, model_held_ids(model, &arena), model_view(model)->frame_count);
}

void cache_empty(Cache *cache) {
    keep_only(cache, NULL, 0);
    if (cache->distances)
        distances_free(TAKE(cache->distances));
}

double cache_used_at(const Cache *cache) {
    return cache->used_at;
}

bool cache_evict(Cache *cache) {
    if (pthread_mutex_trylock(&cache->lock))
        return false;
    cache_empty(cache);
    cache_close(cache);
    return true;
}
