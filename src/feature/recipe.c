#include "feature/family.h"

#include "base/clock.h"
#include "base/setting.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *name, *text;
} presets[] = {
    {"robust", "contrast(); symmetry(); colour(); gradients()"},
    {"paper", "Lx(2,28)+Ly(2,28)+Lx(8,28)+Ly(8,28)"},
};

static const Family *const families[] = {&sift_family, &vector_family, &cue_family};

struct Describer {
    Decoder *decoder;
    Partner *partner;
    void *scratch[COUNT_OF(families)];
};

static const char *expand_preset(const char *text) {
    for (size_t i = 0; i < COUNT_OF(presets); i++)
        if (!strcasecmp(text, presets[i].name))
            return presets[i].text;
    return text;
}

static const Family *find_family(const char *text) {
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (families[i]->name && !strncasecmp(text, families[i]->name, strlen(families[i]->name)))
            return families[i];
    return &cue_family;
}

static Status check_length(const char *text, Error *error) {
    if (strlen(text) >= SETTING_TEXT_SIZE)
        return error_set(error, STATUS_INVALID, "features are longer than %d bytes, spelled out",
                         SETTING_TEXT_SIZE - 1);
    return STATUS_OK;
}

Status recipe_parse(const char *text, Recipe **out, Error *error) {
    TRY(check_length(text, error));
    AUTO_FREE char *trimmed = text_trim(text);
    const char *whole = expand_preset(trimmed);
    AUTO(Recipe) *recipe = NEW(Recipe, 1);
    recipe->family = find_family(whole);
    if (!recipe->family->name && !strchr(whole, '('))
        return error_set(error, STATUS_INVALID,
                         "features must be robust, paper, sift, vector or an expression such as "
                         "Lx(2,28)+Ly(2,28), not \"%.60s\"",
                         whole);
    if (recipe->family->parse(whole, recipe, error))
        return error_prefix(error, "features");
    TRY(check_length(recipe->text, error));
    *out = TAKE(recipe);
    return STATUS_OK;
}

void recipe_free(Recipe *recipe) {
    if (!recipe)
        return;
    free(recipe->text);
    free(recipe->plan);
    free(recipe);
}

const char *recipe_text(const Recipe *recipe) {
    return recipe->text;
}

Cues recipe_cues(const Recipe *recipe) {
    return recipe->cues;
}

const char *recipe_cue_name(const Recipe *recipe, int cue) {
    return recipe->cue_names[cue];
}

Status recipe_check_descriptor(const Recipe *recipe, Bytes descriptor, Error *error) {
    return recipe->family->check(recipe, descriptor, error);
}

size_t recipe_dimension(const Recipe *recipe, Bytes descriptor) {
    return recipe->family->dimension ? recipe->family->dimension(descriptor) : 0;
}

void description_clear(Description *description) {
    buffer_clear(&description->descriptor);
    buffer_clear(&description->thumbnail);
    description->blank = false;
}

Describer *describer_create(Partner *partner) {
    Describer *describer = NEW(Describer, 1);
    describer->decoder = decoder_create();
    describer->partner = partner;
    return describer;
}

void describer_free(Describer *describer) {
    if (!describer)
        return;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (describer->scratch[i])
            families[i]->free_scratch(describer->scratch[i]);
    decoder_free(describer->decoder);
    free(describer);
}

static void **scratch_of(Describer *describer, const Family *family) {
    size_t index = 0;
    while (index + 1 < COUNT_OF(families) && families[index] != family)
        index++;
    return &describer->scratch[index];
}

static Status describe_picture(const Recipe *recipe, Describer *describer, const Picture *picture,
                               bool thumbnail, Description *out, Timings *timings, Error *error) {
    if (!recipe->family->describe_image)
        return error_set(error, STATUS_UNPROCESSABLE,
                         "this environment's features are \"vector\": send a vector, not an image");
    double time = clock_seconds();
    Image image;
    ImageRequest request = {recipe->request.long_side, recipe->request.colour || thumbnail};
    TRY(decoder_read(describer->decoder, picture, request, &image, error));
    time = timings_lap(timings, STAGE_DECODE, time);
    if (!image_is_blank(&image))
        TRY(recipe->family->describe_image(recipe, scratch_of(describer, recipe->family),
                                           describer->partner, &image, &out->descriptor, error));
    time = timings_lap(timings, STAGE_DESCRIBE, time);
    if (thumbnail && out->descriptor.size) {
        TRY(decoder_write_thumbnail(describer->decoder, &image, &out->thumbnail, error));
        timings_lap(timings, STAGE_THUMBNAIL, time);
    }
    return STATUS_OK;
}

static Status describe_vector(const Recipe *recipe, const Frame *frame, Description *out,
                              Timings *timings, Error *error) {
    if (!recipe->family->describe_vector)
        return error_set(error, STATUS_UNPROCESSABLE,
                         "this environment takes images; to send vectors, create one whose "
                         "features are \"vector\"");
    double time = clock_seconds();
    TRY(recipe->family->describe_vector(frame->vector, frame->vector_length, &out->descriptor,
                                        error));
    timings_lap(timings, STAGE_DESCRIBE, time);
    return STATUS_OK;
}

Status recipe_describe(const Recipe *recipe, Describer *describer, const Frame *frame,
                       bool thumbnail, Description *out, Timings *timings, Error *error) {
    out->descriptor.size = out->thumbnail.size = 0;
    TRY(frame->vector
            ? describe_vector(recipe, frame, out, timings, error)
            : describe_picture(recipe, describer, &frame->picture, thumbnail, out, timings, error));
    out->blank = !out->descriptor.size;
    return STATUS_OK;
}
