#include "feature/histogram.h"

#include "base/memory.h"

/* An entry is a bin number above its 16-bit mass, so that entries sort by bin. */
enum {
    MASS_BITS = 16,
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
};

static bool is_rising(const uint64_t *entries, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (entries[i] < entries[i - 1])
            return false;
    return true;
}

/* A radix sort between two arrays, since qsort() would take as long as describing the frame.
 * Returns the one that holds the result. */
static uint64_t *sort_entries(uint64_t *from, uint64_t *to, size_t count) {
    uint64_t used = 0;
    for (size_t i = 0; i < count; i++)
        used |= from[i];
    for (int shift = MASS_BITS; used >> shift; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

static size_t quantise(const uint32_t *bins, const uint32_t *masses, size_t count,
                       uint64_t *entries) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += masses[i];
    double scale = total ? HISTOGRAM_TOTAL / (double)total : 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t mass = (uint32_t)(masses[i] * scale + 0.5); /* NOLINT(*-incorrect-roundings) */
        entries[kept] = (uint64_t)bins[i] << MASS_BITS | mass;
        kept += mass != 0;
    }
    return kept;
}

static void append_entries(Buffer *descriptor, const uint64_t *entries, size_t count) {
    size_t width = count && entries[count - 1] >> MASS_BITS > UINT16_MAX ? 4 : 2;
    BUFFER_PUT(descriptor, uint32_t, count);
    BUFFER_PUT(descriptor, uint32_t, width);
    uint8_t *bins = buffer_extend(descriptor, count * (width + 2)), *masses = bins + count * width;
    /* What a narrow bin spills is written over by the next one, or by the first mass. */
    for (size_t i = 0; i < count; i++)
        memcpy(bins + i * width, &(uint32_t){entries[i] >> MASS_BITS}, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        memcpy(masses + i * 2, &(uint16_t){entries[i]}, sizeof(uint16_t));
}

void histogram_append(Buffer *descriptor, const uint32_t *bins, const uint32_t *masses,
                      size_t count) {
    AUTO_FREE uint64_t *entries = memory_resize(NULL, 2 * count, sizeof *entries);
    size_t kept = quantise(bins, masses, count, entries);
    bool sorted = is_rising(entries, kept);
    append_entries(descriptor, sorted ? entries : sort_entries(entries, entries + count, kept),
                   kept);
}

static Histogram read_histogram(Reader *reader) {
    Histogram histogram = {.count = READER_GET(reader, uint32_t)};
    histogram.width = READER_GET(reader, uint32_t);
    uint64_t size = (uint64_t)histogram.count * (histogram.width + 2);
    if ((histogram.width != 2 && histogram.width != 4) || size > reader->rest.size) {
        reader->failed = true;
        return (Histogram){0};
    }
    histogram.bins = reader->rest.data;
    histogram.masses = histogram.bins + (size_t)histogram.count * histogram.width;
    reader->rest = (Bytes){reader->rest.data + size, reader->rest.size - size};
    return histogram;
}

static bool is_sound(const Histogram *histogram, uint64_t bin_count) {
    uint64_t total = 0, next = 0;
    for (size_t i = 0; i < histogram->count; i++) {
        uint64_t bin = histogram_bin(histogram, i);
        if (bin < next || bin >= bin_count || !histogram_mass(histogram, i))
            return false;
        next = bin + 1;
        total += histogram_mass(histogram, i);
    }
    /* Rounding adds at most a half to each mass. */
    return 2 * total <= 2 * HISTOGRAM_TOTAL + histogram->count;
}

Status histogram_check(Bytes descriptor, const uint64_t *bin_counts, int cues, Error *error) {
    Reader reader = {.rest = descriptor};
    for (int cue = 0; cue < cues; cue++) {
        Histogram histogram = read_histogram(&reader);
        if (reader.failed || !is_sound(&histogram, bin_counts[cue]))
            return error_set(error, STATUS_INVALID, "histogram %d of a descriptor is damaged",
                             cue + 1);
    }
    if (reader.rest.size)
        return error_set(error, STATUS_INVALID, "a descriptor is longer than its recipe makes");
    return STATUS_OK;
}

Histogram histogram_of(Bytes descriptor, int cue) {
    Reader reader = {.rest = descriptor};
    while (cue--)
        read_histogram(&reader);
    return read_histogram(&reader);
}
