/* The input is a recipe's text and then, after a NUL, a descriptor to check against it. */
#include "fuzz.h"

#include "base/text.h"
#include "feature/bank.h"
#include "feature/recipe.h"

#include <string.h>

static void require_stable_text(const Recipe *recipe) {
    Error error;
    AUTO(Recipe) *again = NULL;
    if (recipe_parse(recipe_text(recipe), &again, &error) ||
        strcmp(recipe_text(again), recipe_text(recipe)) != 0)
        abort();
}

/* What passes the check is trusted from then on, so it must be safe to compare. */
static void require_comparable(const Recipe *recipe, Bytes descriptor) {
    Error error;
    AUTO(Bank) *bank = NULL;
    float distances[CUES_MAX];
    if (bank_create(recipe, &descriptor, 1, NULL, &bank, &error) ||
        bank_measure(bank, descriptor, NULL, distances, &error))
        abort();
    for (int cue = 0; cue < recipe_cues(recipe).count; cue++)
        if (distances[cue] != 0)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AUTO_FREE char *text = text_format("%.*s", (int)size, (const char *)data);
    Error error;
    AUTO(Recipe) *recipe = NULL;
    if (recipe_parse(text, &recipe, &error))
        return 0;
    require_stable_text(recipe);
    size_t used = strlen(text) < size ? strlen(text) + 1 : size;
    Bytes descriptor = {data + used, size - used};
    if (!recipe_check_descriptor(recipe, descriptor, &error))
        require_comparable(recipe, descriptor);
    return 0;
}
