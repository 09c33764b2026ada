#include "eval/design.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum {
    ORDERS = 6 /* for each set of sequences, where it has as many */
};

typedef struct {
    const char *name;
    int robot_length, group_length; /* of the name's beginnings that say these */
    size_t sequence;
} Name;

/* The runs of one robot and lighting. */
typedef struct {
    Frames *runs;
    size_t count, robot;
} Group;

typedef struct {
    Arena *arena;
    Group *groups;
    size_t count;
} Groups;

static Name split_name(const char *name, size_t sequence) {
    int group = strlen(name), robot;
    while (group && isdigit((unsigned char)name[group - 1]))
        group--;
    for (robot = group ? group - 1 : 0; robot && name[robot - 1] != '_';)
        robot--;
    return (Name){name, robot, group, sequence};
}

static int compare_starts(const char *a, int a_length, const char *b, int b_length) {
    int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    return order ? order : a_length - b_length;
}

static int compare_robots(const Name *a, const Name *b) {
    return compare_starts(a->name, a->robot_length, b->name, b->robot_length);
}

static int compare_groups(const Name *a, const Name *b) {
    int order = compare_robots(a, b);
    return order ? order : compare_starts(a->name, a->group_length, b->name, b->group_length);
}

static int compare_names(const void *a, const void *b) {
    int order = compare_groups(a, b);
    return order ? order : strverscmp(((const Name *)a)->name, ((const Name *)b)->name);
}

/* Item `index` of order number `order` of `count` things: each rotation, and then each rotation
 * backwards. Three things have no other orders. */
static size_t permute(size_t order, size_t index, size_t count) {
    return (order + (order < count ? index : count - index)) % count;
}

static size_t count_orders(size_t count) {
    return count < 3 ? count : ORDERS;
}

static Ordering *add_ordering(Arena *arena, Protocol *protocol, size_t robot) {
    Ordering *ordering = &protocol->orderings[protocol->ordering_count++];
    *ordering = (Ordering){robot, ARENA_NEW(arena, Frames, protocol->stage_count),
                           ARENA_NEW(arena, Frames, protocol->test_count)};
    return ordering;
}

static size_t fewest_runs(const Groups *set) {
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < set->count; i++)
        fewest = set->groups[i].count < fewest ? set->groups[i].count : fewest;
    return fewest;
}

/* One run is held out and the others are taught in every order, so that none has a favoured
 * position; then the next is held out, while orderings are wanted. Each group starts on another. */
static void add_similar(const Groups *set, size_t index, Protocol *protocol) {
    const Group *group = &set->groups[index];
    size_t others = group->count - 1, orders = count_orders(others);
    for (size_t i = 0; i < count_orders(group->count); i++) {
        Ordering *ordering = add_ordering(set->arena, protocol, group->robot);
        size_t first = index + i / orders;
        for (size_t stage = 0; stage < protocol->stage_count; stage++)
            ordering->stages[stage] =
                group->runs[(first + permute(i % orders, stage, others)) % group->count];
        ordering->tests[0] = group->runs[(first + others) % group->count];
    }
}

static Protocol plan_similar(const Groups *set) {
    Protocol protocol = {ARENA_NEW(set->arena, Ordering, ORDERS * set->count),
                         .stage_count = fewest_runs(set) - 1, .test_count = 1};
    for (size_t i = 0; i < set->count; i++)
        add_similar(set, i, &protocol);
    return protocol;
}

/* How many groups, from number `first` on, are of its robot. */
static size_t count_lightings(const Groups *set, size_t first) {
    size_t end = first;
    while (end < set->count && set->groups[end].robot == set->groups[first].robot)
        end++;
    return end - first;
}

static void add_changing(const Groups *set, size_t first, size_t order, Protocol *protocol) {
    Ordering *ordering = add_ordering(set->arena, protocol, set->groups[first].robot);
    for (size_t stage = 0; stage < protocol->stage_count; stage++) {
        size_t lighting = permute(order, stage % protocol->lightings, count_lightings(set, first));
        const Frames *twins = set->groups[first + lighting].runs + stage / protocol->lightings * 2;
        ordering->stages[stage] = twins[order % 2];
        ordering->tests[stage] = twins[1 - order % 2];
    }
}

static Protocol plan_changing(const Groups *set) {
    Protocol protocol = {ARENA_NEW(set->arena, Ordering, ORDERS * set->count),
                         .lightings = SIZE_MAX};
    for (size_t first = 0; first < set->count; first += count_lightings(set, first))
        if (count_lightings(set, first) < protocol.lightings)
            protocol.lightings = count_lightings(set, first);
    protocol.stage_count = protocol.test_count = protocol.lightings * (fewest_runs(set) / 2);
    for (size_t first = 0; first < set->count; first += count_lightings(set, first))
        for (size_t order = 0; order < count_orders(count_lightings(set, first)); order++)
            add_changing(set, first, order, &protocol);
    return protocol;
}

/* For sequences whose names pair none of them. */
static void plan_unpaired(Arena *arena, Frames *sequences, size_t count, Design *out) {
    out->similar = plan_similar(&(Groups){arena, &(Group){sequences, count, 0}, 1});
    Groups halves = {arena, ARENA_NEW(arena, Group, count), count};
    for (size_t i = 0; i < count; i++) {
        halves.groups[i] = (Group){ARENA_NEW(arena, Frames, 2), 2, 0};
        for (size_t half = 0; half < 2; half++)
            halves.groups[i].runs[half] = frames_deal(sequences[i], half, 2);
    }
    out->changing = plan_changing(&halves);
    out->changing.halved = true;
    out->robot_count = 1;
}

static Status plan_paired(const Groups *set, const Name *names, Design *out, Error *error) {
    for (const Group *group = set->groups; group < set->groups + set->count; group++) {
        if (group->count < 2)
            return error_set(error, STATUS_UNPROCESSABLE,
                             "\"%s\" has no twin, a sequence whose name differs only in its last "
                             "number, though others have; add one or leave it out",
                             names->name);
        names += group->count;
        out->robot_count = group->robot + 1;
    }
    out->similar = plan_similar(set);
    out->changing = plan_changing(set);
    return STATUS_OK;
}

static Status sort_names(const Corpus *corpus, Name *names, Error *error) {
    if (corpus->sequence_count < 2)
        return error_set(error, STATUS_UNPROCESSABLE,
                         "the experiments need at least two sequences, each an operand of its own, "
                         "as in DIR/*.csv");
    for (size_t i = 0; i < corpus->sequence_count; i++) {
        names[i] = split_name(corpus->sequences[i].dataset->name, i);
        if (corpus->sequences[i].frames.count < 2)
            return error_set(error, STATUS_UNPROCESSABLE, "\"%s\" has fewer than two frames",
                             names[i].name);
    }
    qsort(names, corpus->sequence_count, sizeof *names, compare_names);
    for (size_t i = 1; i < corpus->sequence_count; i++)
        if (text_equal(names[i].name, names[i - 1].name))
            return error_set(error, STATUS_UNPROCESSABLE,
                             "two sequences are named \"%s\"; rename one", names[i].name);
    return STATUS_OK;
}

static void thin_out(Protocol *protocol, size_t limit) {
    if (protocol->ordering_count <= limit)
        return;
    for (size_t i = 0; i < limit; i++)
        protocol->orderings[i] = protocol->orderings[i * protocol->ordering_count / limit];
    protocol->ordering_count = limit;
}

Status design_create(const Corpus *corpus, size_t limit, Arena *arena, Design *out, Error *error) {
    size_t count = corpus->sequence_count, robot = 0;
    AUTO_FREE Name *names = NEW(Name, count);
    TRY(sort_names(corpus, names, error));
    Frames *sequences = ARENA_NEW(arena, Frames, count);
    Groups set = {arena, ARENA_NEW(arena, Group, count), 0};
    for (size_t i = 0; i < count; i++) {
        sequences[i] = corpus->sequences[names[i].sequence].frames;
        robot += i && compare_robots(&names[i], &names[i - 1]);
        if (!i || compare_groups(&names[i], &names[i - 1]))
            set.groups[set.count++] = (Group){&sequences[i], 0, robot};
        set.groups[set.count - 1].count++;
    }
    *out = (Design){0};
    if (set.count == count)
        plan_unpaired(arena, sequences, count, out);
    else
        TRY(plan_paired(&set, names, out, error));
    thin_out(&out->similar, limit);
    thin_out(&out->changing, limit);
    return STATUS_OK;
}
