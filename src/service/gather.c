#include "service/gather.h"

#include "base/text.h"
#include "service/history.h"
#include "service/intake.h"
#include "service/queue.h"
#include "service/snapshot.h"
#include "service/tallies.h"
#include "store/frames.h"

#include <sodium.h>

enum {
    MAX_GATHERED = 5000, /* of one robot; so many form a batch, whatever the trigger */
    MAX_PENDING = 100000,
};

/* One robot's gathered frames. */
typedef struct {
    const char *robot;
    Tallies tallies;
    int64_t frames;
    Time latest;
} Pile;

/* Adds up the rows from `*row` that are one robot's, and moves past them. */
static Pile *pile_up(const Model *model, const Gathering *rows, size_t count, size_t *row,
                     Arena *arena) {
    Pile *pile = NEW(Pile, 1);
    pile->tallies = (Tallies){.model = model, .arena = arena};
    pile->robot = *row < count ? rows[*row].robot : NULL;
    for (; *row < count && text_equal(rows[*row].robot, pile->robot); ++*row) {
        const Gathering *gathering = &rows[*row];
        PlaceTally *place = tallies_row(&pile->tallies, gathering->place);
        (place ? place : pile->tallies.rows)->frames += gathering->frames;
        pile->frames += gathering->frames;
        if (gathering->latest > pile->latest)
            pile->latest = gathering->latest;
    }
    return pile;
}

static Status fill_batch(void *context, Database *store, const Batch *batch, Error *error) {
    (void)context;
    return frames_put_gathered_in_batch(store, batch->robot, batch->id, error);
}

/* The store's lock must be held, as for all that follows. */
static Status queue_pile(Environment *environment, const Pile *pile, Batch *batch, Error *error) {
    *batch = (Batch){.kind = KIND_TEACH, .robot = pile->robot};
    tallies_finish(&pile->tallies, batch);
    TRY(frames_gathered_sequence(environment->store, pile->robot, pile->tallies.arena,
                                 &batch->sequence, error));
    AUTO(Job) *job = NULL;
    return queue_submit(environment, &(Submission){batch, &CHANGE_NONE, .fill = fill_batch}, &job,
                        error);
}

static bool is_enough(const Pile *pile, const Options *options) {
    const Tallies *tallies = &pile->tallies;
    size_t full = 0, places = model_view(tallies->model)->place_count + tallies->unknown;
    for (size_t i = 0; i < tallies->count; i++)
        full += tallies->rows[i].frames >= options->trigger_frames;
    if (pile->frames >= MAX_GATHERED)
        return true;
    /* The first place that a robot drives through is not yet every place. */
    return options->trigger == TRIGGER_ANY_PLACE ? full > 0 : full == places && places > 1;
}

static Status read_pile(Environment *environment, const char *robot, Arena *arena, Pile **out,
                        Error *error) {
    Gathering *rows;
    size_t count;
    TRY(frames_gathering(environment->store, robot, false, arena, &rows, &count, error));
    *out = pile_up(environment->snapshot->model, rows, count, &(size_t){0}, arena);
    (*out)->robot = robot;
    return STATUS_OK;
}

static Time quiet_time(const Options *options, Time latest) {
    return options->quiet_seconds ? latest + (Time)(options->quiet_seconds * TIME_SECOND)
                                  : INT64_MAX;
}

static void look_again_by(Environment *environment, Time time) {
    if (time < environment->quiet_at)
        environment->quiet_at = time;
}

static Status add_to_pile(Intake *intake, Pile *pile, Error *error) {
    Environment *environment = intake->environment;
    TRY(tallies_add(&pile->tallies, intake->teaching->frames->place, 1, error));
    TRY(queue_admit(environment, pile->robot, ++pile->frames, error));
    if (environment->standing.pending_frames >= MAX_PENDING)
        return error_set(error, STATUS_UNAVAILABLE,
                         "%d frames are waiting to form batches; flush them", MAX_PENDING);
    TRY(database_begin(environment->store, true, error));
    TRY(environment_commit(environment, intake_store(intake, 0, error), NULL, error));
    look_again_by(environment, quiet_time(&environment->options, time_now()));
    /* The frame is safe either way, and a later one or a flush will try again. */
    if (is_enough(pile, &environment->options) &&
        !queue_pile(environment, pile, &(Batch){0}, &(Error){0}))
        pile->frames = 0;
    return STATUS_OK;
}

static Status gather(Intake *intake, Gathered *out, Error *error) {
    USE_STORE(intake->environment, error);
    AUTO_ARENA arena = {0};
    AUTO_FREE Pile *pile = NULL;
    bool blank = intake->descriptions->blank;
    TRY(store_find_receipt(store, &intake->receipt, error));
    TRY(read_pile(intake->environment, intake->teaching->robot, &arena, &pile, error));
    if (!blank && !intake->receipt.frame && !intake->receipt.batch)
        TRY(add_to_pile(intake, pile, error));
    *out = (Gathered){intake->receipt.frame, pile->frames, blank};
    return STATUS_OK;
}

Status teach_frame(Environment *environment, const Teaching *teaching, Gathered *out,
                   Timings *timings, Error *error) {
    char by_content[sizeof RECEIPT_BY_CONTENT + 2 * FINGERPRINT_SIZE] = RECEIPT_BY_CONTENT;
    AUTO_INTAKE intake = {environment, teaching,
                          .receipt.key = teaching->key ? teaching->key : by_content};
    TRY(intake_check(&intake, error));
    TRY(environment_check_writable(environment, error));
    intake_fingerprint(&intake);
    sodium_bin2hex(by_content + sizeof RECEIPT_BY_CONTENT - 1, 2 * FINGERPRINT_SIZE + 1,
                   intake.receipt.fingerprint, FINGERPRINT_SIZE);
    TRY(intake_describe(&intake, timings, error));
    double start = clock_seconds();
    TRY(gather(&intake, out, error));
    timings_lap(timings, STAGE_STORE, start);
    return STATUS_OK;
}

/* Queues the piles of `robot` or of all; with `only_quiet`, those not added to lately. */
static Status queue_piles(Environment *environment, const char *robot, bool only_quiet,
                          Arena *arena, Batch **out, size_t *count, Error *error) {
    Gathering *rows;
    size_t row_count;
    TRY(environment_check_writable(environment, error));
    TRY(frames_gathering(environment->store, robot, !robot, arena, &rows, &row_count, error));
    *out = ARENA_NEW(arena, Batch, row_count);
    *count = 0;
    for (size_t row = 0; row < row_count;) {
        AUTO_FREE Pile *pile = pile_up(environment->snapshot->model, rows, row_count, &row, arena);
        Time due = quiet_time(&environment->options, pile->latest);
        if (only_quiet && due > time_now())
            look_again_by(environment, due);
        else
            TRY(queue_pile(environment, pile, &(*out)[(*count)++], error));
    }
    return STATUS_OK;
}

Status gather_flush(Environment *environment, const char *robot, Arena *arena, Batch **out,
                    size_t *count, Error *error) {
    USE_STORE(environment, error);
    return queue_piles(environment, robot, false, arena, out, count, error);
}

Status gather_flush_for_place(Environment *environment, const char *place, Error *error) {
    USE_STORE(environment, error);
    AUTO_ARENA arena = {0};
    Gathering *rows;
    size_t count;
    TRY(frames_gathering(store, NULL, true, &arena, &rows, &count, error));
    for (size_t i = 0; i < count; i++)
        if (text_same_name(rows[i].place, place))
            return queue_piles(environment, NULL, false, &arena, &(Batch *){0}, &(size_t){0},
                               error);
    return STATUS_OK;
}

Status gather_quiet_robots(Environment *environment, Error *error) {
    if (time_now() < environment->quiet_at)
        return STATUS_OK;
    USE_STORE(environment, error);
    AUTO_ARENA arena = {0};
    environment->quiet_at = INT64_MAX;
    Status status =
        queue_piles(environment, NULL, true, &arena, &(Batch *){0}, &(size_t){0}, error);
    if (status)
        look_again_by(environment, time_now() + TIME_SECOND);
    return status;
}

Status teach_flush(Environment *environment, const char *robot, bool wait, Arena *arena,
                   Batch **out, size_t *count, Error *error) {
    TRY(gather_flush(environment, robot, arena, out, count, error));
    if (wait)
        queue_drain(environment);
    for (size_t i = 0; i < *count; i++)
        TRY(history_batch(environment, (*out)[i].id, arena, &(*out)[i], error));
    return STATUS_OK;
}
