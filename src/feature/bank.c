/* A bank is a metric's index for each cue, and for each run of INDEX_MAX descriptors. */
#include "feature/bank.h"

#include "feature/family.h"

#include <sys/param.h>

enum {
    /* The triangle is measured in bands of rows. A taller band spreads the cost of walking a query
     * over more distances, but its index must stay in the cache while all queries pass by. */
    BAND_ROWS = 512,
    QUERIES_IN_TASK = 16,
    FEWEST_TO_SHARE = 256, /* fewer are measured in about the time that a partner takes to wake */
};

struct Bank {
    const Recipe *recipe;
    size_t count, dimension, index_count;
    void *indexes[]; /* run by run, then cue by cue */
};

static Status check_dimension(const Recipe *recipe, Bytes descriptor, size_t expected,
                              Error *error) {
    size_t dimension = recipe_dimension(recipe, descriptor);
    if (dimension == expected)
        return STATUS_OK;
    return error_set(error, STATUS_UNPROCESSABLE,
                     "the vector has %zu numbers, but this environment's have %zu", dimension,
                     expected);
}

static Status check_dimensions(const Recipe *recipe, const Bytes *descriptors, size_t count,
                               Error *error) {
    for (size_t i = 1; i < count; i++)
        TRY(check_dimension(recipe, descriptors[i], recipe_dimension(recipe, *descriptors), error));
    return STATUS_OK;
}

typedef struct {
    Bank *bank;
    const Bytes *descriptors;
} Building;

static Status build_index(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Building *building = context;
    Bank *bank = building->bank;
    const Recipe *recipe = bank->recipe;
    size_t start = index / recipe->cues.count * INDEX_MAX;
    return recipe->family->metric->create(
        recipe, (int)(index % recipe->cues.count), building->descriptors + start,
        MIN(bank->count - start, INDEX_MAX), &bank->indexes[index], error);
}

static Status build(const Recipe *recipe, const Bytes *descriptors, size_t count, Pool *pool,
                    Bank **out, Error *error) {
    size_t index_count = howmany(count, INDEX_MAX) * recipe->cues.count;
    AUTO(Bank) *bank = memory_allocate(1, sizeof *bank + index_count * sizeof *bank->indexes);
    *bank = (Bank){recipe, count, count ? recipe_dimension(recipe, *descriptors) : 0, index_count};
    TRY(pool_run(pool, index_count, build_index, &(Building){bank, descriptors}, error));
    *out = TAKE(bank);
    return STATUS_OK;
}

Status bank_create(const Recipe *recipe, const Bytes *descriptors, size_t count, Pool *pool,
                   Bank **out, Error *error) {
    TRY(check_dimensions(recipe, descriptors, count, error));
    return build(recipe, descriptors, count, pool, out, error);
}

void bank_free(Bank *bank) {
    for (size_t i = 0; bank && i < bank->index_count; i++)
        if (bank->indexes[i])
            bank->recipe->family->metric->free(bank->indexes[i]);
    free(bank);
}

size_t bank_bytes(const Bank *bank) {
    size_t bytes = sizeof *bank;
    for (size_t i = 0; i < bank->index_count; i++)
        bytes += bank->recipe->family->metric->bytes(bank->indexes[i]);
    return bytes;
}

typedef struct {
    const Bank *bank;
    Bytes query;
    float *out;
} Measuring;

static void measure_half(void *context, int half) {
    const Measuring *job = context;
    const Bank *bank = job->bank;
    size_t cues = bank->recipe->cues.count;
    for (size_t i = 0; i < bank->index_count; i++) {
        size_t cue = i % cues, run = i / cues;
        if ((cue + run) % 2 == (size_t)half)
            bank->recipe->family->metric->measure(bank->indexes[i], job->query, 0,
                                                  job->out + cue * bank->count + run * INDEX_MAX);
    }
}

Status bank_measure(const Bank *bank, Bytes query, Partner *partner, float *out, Error *error) {
    if (bank->count)
        TRY(check_dimension(bank->recipe, query, bank->dimension, error));
    bool worth_sharing = bank->index_count > 1 && bank->count >= FEWEST_TO_SHARE;
    partner_share(worth_sharing ? partner : NULL, measure_half, &(Measuring){bank, query, out});
    return STATUS_OK;
}

/* The rows of a band are the bank, and the columns are the queries. The other way round would
 * build an index of every old descriptor, however few the new ones. */
typedef struct {
    const Bank *bank;
    size_t top, query_count;
    const Bytes *descriptors;
    float *const *rows;
} Band;

static Status measure_columns(void *context, size_t task, int worker, Error *error) {
    (void)worker, (void)error;
    const Band *band = context;
    const Bank *bank = band->bank;
    size_t groups = howmany(band->query_count, QUERIES_IN_TASK), cue = task / groups;
    size_t left = task % groups * QUERIES_IN_TASK;
    size_t right = MIN(left + QUERIES_IN_TASK, band->query_count);

    float distances[QUERIES_IN_TASK][BAND_ROWS];
    for (size_t j = left; j < right; j++)
        bank->recipe->family->metric->measure(bank->indexes[cue], band->descriptors[j],
                                              j < band->top ? 0 : j - band->top + 1,
                                              distances[j - left]);
    for (size_t i = band->top; i < band->top + bank->count; i++)
        for (size_t j = left; j < MIN(right, i); j++)
            /* NOLINTNEXTLINE(*.Assign): measure() set each row below the diagonal */
            band->rows[i][cue * i + j] = distances[j - left][i - band->top];
    return STATUS_OK;
}

Status bank_measure_triangle(const Recipe *recipe, const Bytes *descriptors, size_t count,
                             size_t first, float *const *rows, Pool *pool, Error *error) {
    TRY(check_dimensions(recipe, descriptors, count, error));
    for (size_t top = first, height; top < count; top += height) {
        height = (count - top) / howmany(count - top, BAND_ROWS);
        AUTO(Bank) *bank = NULL;
        TRY(build(recipe, descriptors + top, height, pool, &bank, error));
        Band band = {bank, top, top + height - 1, descriptors, rows};
        size_t tasks = howmany(band.query_count, QUERIES_IN_TASK) * recipe->cues.count;
        TRY(pool_run(pool, tasks, measure_columns, &band, error));
    }
    return STATUS_OK;
}
