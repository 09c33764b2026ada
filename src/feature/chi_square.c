/* The chi-square distance between histograms, sum (x - y)^2 / (x + y). For masses that sum to X
 * and Y, scaled so that those average 1, it is
 *
 *     2 - 8 / (X + Y) * sum xy / (x + y)
 *
 * over the bins that both have. Each term is a true division rounded to a fixed point, and the sum
 * is in integers, so it does not depend on the order or the layout.
 *
 * The index is stored bin by bin, so that a query reads only its own bins. A bin that many
 * descriptors have is a row of everybody's 16-bit mass. A rare one is a list of those who have it.
 */
#include "feature/family.h"
#include "feature/histogram.h"
#include "feature/metric_loops.h"

#include <sys/param.h>

enum {
    /* A mass costs about this many times as much time in a list as in a row. It also bounds the
     * memory: no mass takes more than twice this many bytes. */
    LIST_COST = 4,
    HITS_AT_ONCE = 512,
    FEWEST_SLOT_BITS = 10,
    MOST_DIRECT_BITS = 14,
};

_Static_assert(INDEX_MAX / LIST_COST <= LONGEST_LIST, "a list must fit the loop's buffers");

typedef struct {
    uint32_t bin;
    uint32_t count; /* of the descriptors that have it; 0 in a free slot */
    uint32_t start; /* of its row or list, in words */
} Slot;

/* Open addressing. Where bin numbers are small, each is its own slot. */
typedef struct {
    Slot *slots;
    int bits;
    uint32_t multiplier;
    size_t used;
} BinTable;

typedef struct {
    int cue;
    size_t count;
    size_t row_words;    /* descriptors 2w and 2w + 1 share word w of a row */
    uint32_t row_quorum; /* how many must have a bin for it to get a row */
    BinTable table;
    uint32_t *words;
    size_t word_count;
    const MetricLoops *loops;
    uint32_t totals[];
} Index;

static const uint32_t GOLDEN_RATIO = 0x9e3779b1;

static BinTable table_create(int bits, bool direct) {
    return (BinTable){NEW(Slot, (size_t)1 << bits), bits, direct ? 1U << (32 - bits) : GOLDEN_RATIO,
                      0};
}

static size_t table_size(const BinTable *table) {
    return (size_t)1 << table->bits;
}

/* The bin's slot, or the free one that it would take. */
static inline Slot *table_find(const BinTable *table, uint32_t bin) {
    size_t at = bin * table->multiplier >> (32 - table->bits);
    /* One product, as two tests would be two branches that cannot be predicted. */
    while ((table->slots[at].bin ^ bin) * (uint64_t)table->slots[at].count > 0)
        at = (at + 1) & (table_size(table) - 1);
    return &table->slots[at];
}

static void table_grow(BinTable *table) {
    BinTable larger = table_create(table->bits + 1, false);
    for (const Slot *slot = table->slots; slot < table->slots + table_size(table); slot++)
        if (slot->count)
            *table_find(&larger, slot->bin) = *slot;
    larger.used = table->used;
    free(table->slots);
    *table = larger;
}

static BinTable count_bins(const Histogram *histograms, size_t count) {
    uint64_t highest = 0;
    for (const Histogram *h = histograms; h < histograms + count; h++)
        highest = MAX(highest, h->count ? histogram_bin(h, h->count - 1) : 0);
    /* Even a direct table keeps a slot free, to end the search for a bin beyond it. */
    int bits = 64 - __builtin_clzll(highest + 1);
    bool direct = bits <= MOST_DIRECT_BITS;
    BinTable table = table_create(direct ? bits : FEWEST_SLOT_BITS, direct);
    for (size_t d = 0; d < count; d++) {
        Histogram histogram = histograms[d];
        while (!direct && 2 * (table.used + histogram.count) > table_size(&table))
            table_grow(&table);
        BinTable view = table;
        for (size_t i = 0; i < histogram.count; i++) {
            uint32_t bin = histogram_bin(&histogram, i);
            Slot *slot = table_find(&view, bin);
            slot->bin = bin;
            view.used += !slot->count++;
        }
        table.used = view.used;
    }
    return table;
}

/* Gives each bin its words. A list's start is left at its end, to be filled backwards. */
static void lay_out(Index *index) {
    size_t rows = 0;
    Slot *slots = index->table.slots, *end = slots + table_size(&index->table);
    for (Slot *slot = slots; slot < end; slot++)
        if (slot->count >= index->row_quorum)
            slot->start = rows++ * index->row_words;
    index->word_count = rows * index->row_words;
    for (Slot *slot = slots; slot < end; slot++)
        if (slot->count < index->row_quorum)
            slot->start = index->word_count += slot->count;
    index->word_count += WORD_SLACK;
}

/* Sums are kept as rows add them: the even descriptors', then the odd ones'. */
static size_t sum_position(const Index *index, size_t descriptor) {
    return descriptor % 2 * index->row_words + descriptor / 2;
}

static void fill_in(Index *index, size_t descriptor, Histogram histogram) {
    BinTable table = index->table;
    uint32_t *words = index->words, quorum = index->row_quorum, total = 0;
    /* In a row, then in a list. */
    const uint32_t word[] = {descriptor / 2, 0}, shift[] = {descriptor % 2 * 16, 16};
    const uint32_t tag[] = {0, sum_position(index, descriptor)};
    for (size_t i = 0; i < histogram.count; i++) {
        Slot *slot = table_find(&table, histogram_bin(&histogram, i));
        uint32_t mass = histogram_mass(&histogram, i);
        total += mass;
        /* With no branch, the cache misses of many rows overlap. */
        uint32_t listed = slot->count < quorum;
        slot->start -= listed;
        words[slot->start + word[listed]] |= mass << shift[listed] | tag[listed];
    }
    index->totals[descriptor] = total;
}

static void free_index(void *opaque) {
    Index *index = opaque;
    free(index->table.slots);
    free(index->words);
    free(index);
}
DEFINE_AUTO(Index, free_index);

static Status create_index(const Recipe *recipe, int cue, const Bytes *descriptors, size_t count,
                           void **out, Error *error) {
    (void)recipe;
    AUTO_FREE Histogram *histograms = NEW(Histogram, count);
    for (size_t i = 0; i < count; i++)
        histograms[i] = histogram_of(descriptors[i], cue);
    AUTO(Index) *index = memory_allocate(1, sizeof *index + count * sizeof *index->totals);
    *index = (Index){.cue = cue,
                     .count = count,
                     .row_words = roundup(howmany(count, 2), WORD_SLACK),
                     .row_quorum = howmany(count, LIST_COST),
                     .table = count_bins(histograms, count),
                     .loops = SIMD_PICK(metric_loops, cpu_chosen())};
    lay_out(index);
    index->words = memory_try(index->word_count, sizeof *index->words, error);
    if (!index->words)
        return STATUS_UNAVAILABLE;
    memset(index->words, 0, index->word_count * sizeof *index->words);
    for (size_t i = 0; i < count; i++)
        fill_in(index, i, histograms[i]);
    *out = TAKE(index);
    return STATUS_OK;
}

static size_t index_bytes(const void *opaque) {
    const Index *index = opaque;
    return sizeof *index + table_size(&index->table) * sizeof(Slot) +
           (index->count + index->word_count) * sizeof(uint32_t);
}

/* Adds the terms of the query's entries from `start` to `end`, and returns their total mass. */
static uint32_t add_terms(const Index *index, Histogram query, size_t start, size_t end,
                          size_t first, uint32_t *sums) {
    Hit rows[HITS_AT_ONCE], lists[HITS_AT_ONCE];
    size_t row_count = 0, list_count = 0;
    uint32_t total = 0, quorum = index->row_quorum;
    BinTable table = index->table;
    for (size_t i = start; i < end; i++) {
        const Slot *slot = table_find(&table, histogram_bin(&query, i));
        uint32_t mass = histogram_mass(&query, i), count = slot->count;
        total += mass;
        /* Writing both and keeping one is quicker than a branch that cannot be predicted. */
        Hit hit = {index->words + slot->start, count, (float)mass};
        rows[row_count] = hit;
        lists[list_count] = hit;
        row_count += count >= quorum;
        list_count += count - 1 < quorum - 1;
    }
    index->loops->add_rows(rows, row_count, first / 2, howmany(index->count, 2), sums,
                           sums + index->row_words);
    index->loops->add_lists(lists, list_count, sums);
    return total;
}

static void measure(const void *opaque, Bytes descriptor, size_t first, float *out) {
    const Index *index = opaque;
    Histogram query = histogram_of(descriptor, index->cue);
    _Alignas(64) uint32_t sums[INDEX_MAX];
    memset(sums, 0, 2 * index->row_words * sizeof *sums);
    uint32_t total = 0;
    for (size_t i = 0; i < query.count; i += HITS_AT_ONCE)
        total += add_terms(index, query, i, MIN(i + HITS_AT_ONCE, query.count), first, sums);
    for (size_t i = first; i < index->count; i++) {
        int32_t whole = (int32_t)(total + index->totals[i]) * (TERM_ONE / 4);
        int32_t apart = whole - (int32_t)sums[sum_position(index, i)];
        out[i] = apart > 0 ? 2 * (float)apart / (float)whole : 0;
    }
}

const Metric chi_square_metric = {create_index, free_index, index_bytes, measure};
