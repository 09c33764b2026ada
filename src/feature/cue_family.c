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

static void *workspace_create(void) {
    Workspace *workspace = NEW(Workspace, 1);
    workspace->filters = SIMD_PICK(filters, cpu_chosen());
    workspace->planes = planes_create(workspace->filters);
    workspace->tally = tally_create();
    return workspace;
}

static void workspace_free(void *scratch) {
    Workspace *workspace = scratch;
    planes_free(workspace->planes);
    tally_free(workspace->tally);
    free(workspace);
}

static Status describe(const Recipe *recipe, void **scratch, const Image *image, Buffer *out,
                       Error *error) {
    (void)error;
    if (!*scratch)
        *scratch = workspace_create();
    Workspace *workspace = *scratch;
    const Plan *plan = recipe->plan;
    planes_begin(workspace->planes, image);
    for (const Cue *cue = plan->cues; cue < plan->cues + recipe->cues.count; cue++) {
        Counts counts = cue->kind->count(cue, workspace);
        histogram_append(out, counts.bins, counts.counts, counts.size);
    }
    return STATUS_OK;
}

static Status check(const Recipe *recipe, Bytes descriptor, Error *error) {
    const Plan *plan = recipe->plan;
    return histogram_check(descriptor, plan->bin_counts, recipe->cues.count, error);
}

const Family cue_family = {
    .parse = parse,
    .describe_image = describe,
    .free_scratch = workspace_free,
    .check = check,
    .metric = &chi_square_metric,
};
