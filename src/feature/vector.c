/* Vectors from a client's own network. The distance is
 *
 *     |x - y|^2 / (|x|^2 + |y|^2)
 *
 * which is the cosine distance between vectors of one norm, as most embeddings are, and still tells
 * apart vectors that differ only in size. It needs no unit, and exp(-gamma d) is positive definite.
 *
 * A descriptor is a header, then the vector scaled to a fixed norm and rounded to 16 bits, then
 * zeros up to a whole run. Dot products are then exact. */
#include "base/text.h"
#include "feature/copies.h"
#include "feature/metric_loops.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum {
    MAX_LENGTH = 65536,
    NORM = INT16_MAX,
};

/* Beyond what any vector of floats gives, and far from overflow in a product of two. */
static const double LEAST_UNIT = 1e-60, MOST_UNIT = 1e60;

typedef struct {
    double unit;     /* what 1 stands for */
    uint32_t square; /* the sum of the squares of the stored numbers */
    uint32_t length;
} Header;

static Header header_of(Bytes descriptor) {
    return READER_GET(&(Reader){.rest = descriptor}, Header);
}

static const LooseInt16 *numbers_of(Bytes descriptor) {
    return (const LooseInt16 *)(descriptor.data + sizeof(Header));
}

static size_t padded(size_t length) {
    return roundup(length, DOT_RUN);
}

static Status parse(const char *text, Recipe *recipe, Error *error) {
    if (strcasecmp(text, "vector") != 0)
        return error_set(error, STATUS_INVALID,
                         "write just \"vector\"; the first one taught sets the length");
    recipe->text = text_copy("vector");
    recipe->cues = (Cues){.count = 1, .colour = -1};
    recipe->cue_names[0] = "vector";
    return STATUS_OK;
}

static Status describe(const float *vector, size_t length, Buffer *out, Error *error) {
    if (!length)
        return error_set(error, STATUS_INVALID, "the vector is empty");
    if (length > MAX_LENGTH)
        return error_set(error, STATUS_TOO_LARGE, "the vector has %zu numbers; the limit is %d",
                         length, MAX_LENGTH);
    double square = 0;
    for (size_t i = 0; i < length; i++) {
        if (!isfinite(vector[i]))
            return error_set(error, STATUS_INVALID,
                             "number %zu of the vector is not finite, or is beyond 3.4e38", i);
        square += (double)vector[i] * vector[i];
    }
    if (square == 0)
        return STATUS_OK;

    Header header = {.unit = sqrt(square) / NORM, .length = length};
    AUTO_FREE int16_t *numbers = NEW(int16_t, padded(length));
    for (size_t i = 0; i < length; i++) {
        numbers[i] = (int16_t)lrint(vector[i] / header.unit);
        header.square += numbers[i] * numbers[i];
    }
    buffer_append(out, &header, sizeof header);
    buffer_append(out, numbers, padded(length) * sizeof *numbers);
    return STATUS_OK;
}

static bool is_sound(Bytes descriptor) {
    Header header = header_of(descriptor);
    if (!header.length || header.length > MAX_LENGTH ||
        descriptor.size != sizeof header + padded(header.length) * sizeof(int16_t))
        return false;
    int64_t square = 0;
    for (size_t i = 0; i < padded(header.length); i++)
        square += numbers_of(descriptor)[i] * numbers_of(descriptor)[i];
    return square == header.square && square > 0 && square <= INT32_MAX &&
           header.unit > LEAST_UNIT && header.unit < MOST_UNIT;
}

static Status check(const Recipe *recipe, Bytes descriptor, Error *error) {
    (void)recipe;
    return is_sound(descriptor) ? STATUS_OK
                                : error_set(error, STATUS_INVALID, "a stored vector is damaged");
}

static size_t dimension(Bytes descriptor) {
    return header_of(descriptor).length;
}

static void measure(const void *index, Bytes query, size_t first, float *out) {
    const Copies *copies = index;
    const MetricLoops *loops = SIMD_PICK(metric_loops, cpu_chosen());
    Header x = header_of(query);
    for (size_t i = first; i < copies->count; i++) {
        Bytes other = copies->descriptors[i];
        Header y = header_of(other);
        int32_t dot = loops->dot(numbers_of(query), numbers_of(other), padded(x.length));
        double squares = x.unit * x.unit * x.square + y.unit * y.unit * y.square;
        double distance = 1 - 2 * (x.unit * y.unit * dot) / squares;
        out[i] = (float)MAX(distance, 0);
    }
}

const Family vector_family = {
    .name = "vector",
    .parse = parse,
    .describe_vector = describe,
    .check = check,
    .dimension = dimension,
    .metric = &(const Metric){copies_create, free, copies_bytes, measure},
};
