/* Recipes made of histogram cues: `cue; cue; ... @side`, where the side is the picture's longer
 * one, in pixels, once it is scaled. */
#include "feature/cue.h"
#include "feature/family.h"
#include "feature/histogram.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    int64_t side;
    Cue cues[CUES_MAX];
    uint64_t bin_counts[CUES_MAX];
    char names[CUES_MAX][32];
} Plan;

static const Setting side_setting = {"the side after @", SETTING_INTEGER, offsetof(Plan, side),
                                     .least = 32, .most = CUE_MOST_SIDE};

/* A kind's second use is named "kind2", and so on. */
static void name_cue(Plan *plan, int index) {
    const CueKind *kind = plan->cues[index].kind;
    int uses = 0;
    for (int i = 0; i <= index; i++)
        uses += plan->cues[i].kind == kind;
    snprintf(plan->names[index], sizeof *plan->names, "%s%.0d", kind->name, uses > 1 ? uses : 0);
}

static Status add_cue(Recipe *recipe, const char *text, Error *error) {
    Plan *plan = recipe->plan;
    int index = recipe->cues.count++;
    if (index == CUES_MAX)
        return error_set(error, STATUS_INVALID, "a recipe has at most %d cues", CUES_MAX);
    Cue *cue = &plan->cues[index];
    TRY(cue_parse(text, cue, error));
    if (cue->kind->colour) {
        if (recipe->request.colour)
            return error_set(error, STATUS_INVALID, "a recipe has at most one cue of colour");
        recipe->request.colour = true;
        recipe->cues.colour = index;
    }
    plan->bin_counts[index] = cue->kind->bins(cue);
    name_cue(plan, index);
    recipe->cue_names[index] = plan->names[index];
    return STATUS_OK;
}

static char *format_plan(const Plan *plan, int count) {
    AUTO_BUFFER text = {0};
    for (int i = 0; i < count; i++) {
        if (i)
            buffer_append(&text, "; ", 2);
        cue_format(&plan->cues[i], &text);
    }
    return text_format("%.*s@%d", (int)text.size, (const char *)text.data, (int)plan->side);
}

static Status parse(const char *text, Recipe *recipe, Error *error) {
    Plan *plan = recipe->plan = NEW(Plan, 1);
    AUTO_FREE char *copy = text_copy(text);
    char *tail = copy, *cues = strsep(&tail, "@");
    AUTO_FREE char *side = text_trim(tail ? tail : "320");
    TRY(setting_parse(&side_setting, plan, side, error));
    recipe->request.long_side = (int)plan->side;
    recipe->cues.colour = -1;
    while (cues)
        TRY(add_cue(recipe, strsep(&cues, ";"), error));
    recipe->text = format_plan(plan, recipe->cues.count);
    return STATUS_OK;
}

/* One for each half of a job. Without a partner the second is never touched. */
typedef struct {
    Workspace workspace;
    Counts counts;
} Side;

typedef struct {
    Side sides[2];
    Buffer histograms[CUES_MAX];
} Scratch;

static Scratch *scratch_create(void) {
    Scratch *scratch = NEW(Scratch, 1);
    for (int half = 0; half < 2; half++) {
        Workspace *workspace = &scratch->sides[half].workspace;
        workspace->filters = SIMD_PICK(filters, cpu_chosen());
        workspace->planes = planes_create(workspace->filters);
        workspace->tally = tally_create();
    }
    return scratch;
}

static void scratch_free(void *opaque) {
    Scratch *scratch = opaque;
    for (int half = 0; half < 2; half++) {
        planes_free(scratch->sides[half].workspace.planes);
        tally_free(scratch->sides[half].workspace.tally);
    }
    for (int cue = 0; cue < CUES_MAX; cue++)
        buffer_clear(&scratch->histograms[cue]);
    free(scratch);
}

typedef struct {
    const Cue *cues;
    int count, step;
    const Image *image;
    Scratch *scratch;
} Job;

/* Every `step`th cue from `first` on. */
static void count_cues(void *context, int first) {
    const Job *job = context;
    Workspace *workspace = &job->scratch->sides[first].workspace;
    planes_begin(workspace->planes, job->image);
    for (int i = first; i < job->count; i += job->step) {
        Counts counts = job->cues[i].kind->count(&job->cues[i], workspace);
        job->scratch->histograms[i].size = 0;
        histogram_append(&job->scratch->histograms[i], counts.bins, counts.counts, counts.size);
    }
}

static void count_rows(void *context, int half) {
    const Job *job = context;
    Side *side = &job->scratch->sides[half];
    planes_begin(side->workspace.planes, job->image);
    side->counts = job->cues->kind->count_half(job->cues, &side->workspace, half);
}

/* With a partner, several cues are dealt out in turn, and a lone one is halved by rows. */
static Status describe(const Recipe *recipe, void **opaque, Partner *partner, const Image *image,
                       Buffer *out, Error *error) {
    (void)error;
    if (!*opaque)
        *opaque = scratch_create();
    Scratch *scratch = *opaque;
    const Plan *plan = recipe->plan;
    Job job = {plan->cues, recipe->cues.count, partner ? 2 : 1, image, scratch};
    if (partner && job.count == 1 && job.cues->kind->count_half &&
        *plan->bin_counts <= TALLY_MOST_DIRECT_BINS) {
        partner_share(partner, count_rows, &job);
        Counts upper = scratch->sides[0].counts, lower = scratch->sides[1].counts;
        size_t room = upper.size + lower.size;
        AUTO_FREE uint32_t *memory = memory_resize(NULL, 2 * room, sizeof *memory);
        Counts sum = counts_add(upper, lower, (Counts){memory, memory + room, 0});
        histogram_append(out, sum.bins, sum.counts, sum.size);
        return STATUS_OK;
    }
    if (partner && job.count > 1)
        partner_share(partner, count_cues, &job);
    else
        count_cues(&job, 0);
    for (int i = 0; i < job.count; i++)
        buffer_append(out, scratch->histograms[i].data, scratch->histograms[i].size);
    return STATUS_OK;
}

static Status check(const Recipe *recipe, Bytes descriptor, Error *error) {
    const Plan *plan = recipe->plan;
    return histogram_check(descriptor, plan->bin_counts, recipe->cues.count, error);
}

const Family cue_family = {
    .parse = parse,
    .describe_image = describe,
    .free_scratch = scratch_free,
    .check = check,
    .metric = &chi_square_metric,
};
