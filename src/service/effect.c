#include "service/effect.h"

#include "base/ids.h"
#include "base/text.h"
#include "service/apply.h"
#include "service/cache.h"
#include "service/compare.h"
#include "service/foresee.h"
#include "service/tallies.h"
#include "store/versions.h"

#include <inttypes.h>

void effect_clear(Effect *effect) {
    if (effect->model)
        model_release(TAKE(effect->model));
}

static Status record_guesses(Batch *batch, const Outcome *outcome, const Model *model, Arena *arena,
                             Error *error) {
    Tallies tallies = {.model = model, .arena = arena};
    for (size_t i = 0; i < batch->place_count; i++)
        TRY(tallies_add(&tallies, batch->places[i].name, batch->places[i].frames, error));
    batch->confusions = ARENA_NEW(arena, ConfusionTally, outcome->confusion_count);
    batch->confusion_count = 0;
    batch->judged = batch->right = 0;
    for (size_t i = 0; i < outcome->confusion_count; i++) {
        const Confusion *guess = &outcome->confusions[i];
        PlaceTally *place = tallies_row(&tallies, guess->taught);
        batch->judged += guess->count;
        if (place && text_same_name(guess->taught, guess->guessed)) {
            place->right += guess->count;
            batch->right += guess->count;
        } else {
            batch->confusions[batch->confusion_count++] = (ConfusionTally){
                arena_text(arena, guess->taught), arena_text(arena, guess->guessed), guess->count};
        }
    }
    tallies_finish(&tallies, batch);
    return STATUS_OK;
}

static Status record_set_aside(Cache *cache, Batch *batch, const Outcome *outcome, Arena *arena,
                               Error *error) {
    const StoredFrame **frames = NULL;
    size_t count = 0, blanks = 0;
    if (outcome->set_aside_count)
        TRY(cache_get_batch(cache, batch->id, arena, &frames, &count, error));
    const FrameId *ids = ids_sorted(outcome->set_aside, outcome->set_aside_count, arena);
    batch->set_aside = ARENA_NEW(arena, FrameNote, outcome->set_aside_count);
    batch->set_aside_count = 0;
    for (size_t i = 0; i < count; i++) {
        /* The sender counted the blank frames too, which are not stored. */
        while (blanks < batch->blank_count && batch->blank[blanks].index <= (int64_t)(i + blanks))
            blanks++;
        if (ids_contain(ids, outcome->set_aside_count, frames[i]->provenance.id))
            batch->set_aside[batch->set_aside_count++] =
                (FrameNote){i + blanks, arena_text(arena, frames[i]->provenance.name),
                            arena_text(arena, frames[i]->place)};
    }
    return STATUS_OK;
}

static Status teach(Environment *environment, const Snapshot *parent, Order *order, Arena *arena,
                    Effect *effect, Error *error) {
    Batch *batch = &order->batch;
    AUTO_OUTCOME outcome = {0};
    TRY(apply_order(environment, order, &effect->model, &outcome, error));
    effect->timings = outcome.timings;
    batch->novelty = outcome.novelty;
    batch->flagged = outcome.flagged;
    batch->contradictions = outcome.contradictions;
    TRY(record_guesses(batch, &outcome, parent->model, arena, error));
    TRY(record_set_aside(environment->cache, batch, &outcome, arena, error));

    batch->state = outcome.changed ? STATE_LEARNED : STATE_SKIPPED;
    if (batch->flagged && !order->approved && environment_options(environment).hold_flagged) {
        batch->state = STATE_HELD;
        batch->detail = "it contradicts what is known, so it waits to be approved or rejected";
    } else if (!batch->frames) {
        batch->detail = "every frame was blank";
    } else if (outcome.skipped) {
        batch->detail = "it brought nothing new";
    } else if (order->change.from) {
        batch->detail = arena_adopt(arena, text_format("replaces \"%s\"", order->change.from));
    }
    return STATUS_OK;
}

static Status load_base(Environment *environment, int64_t version, Arena *arena, Effect *effect,
                        FrameId **erased, size_t *count, Error *error) {
    USE_STORE(environment, error);
    effect_clear(effect);
    TRY(versions_load(store, version, recipe_cues(environment->recipe), &effect->model,
                      &effect->base_link, error));
    return frames_list_erased(store, arena, erased, count, error);
}

static Status replay_batch(Environment *environment, int64_t id, Effect *effect, Error *error) {
    AUTO_ARENA arena = {0};
    AUTO_OUTCOME outcome = {0};
    Order order;
    {
        USE_STORE(environment, error);
        TRY(batches_get_order(store, id, &arena, &order, error));
    }
    TRY(apply_order(environment, &order, &effect->model, &outcome, error));
    timings_add(&effect->timings, &outcome.timings);
    cache_trim(environment->cache, effect->model);
    return STATUS_OK;
}

static Status rewind_and_replay(Environment *environment, const Replay *replay, Batch *batch,
                                Arena *arena, Effect *effect, Error *error) {
    AUTO_OUTCOME outcome = {0};
    FrameId *erased;
    size_t erased_count;
    TRY(load_base(environment, replay->version, arena, effect, &erased, &erased_count, error));
    TRY(apply_removal(environment, erased, erased_count, &effect->model, &outcome, error));
    if (outcome.changed)
        batch->detail = arena_adopt(
            arena, text_format("%s; version %" PRId64 " listed frames that have since been "
                               "erased, so it was solved again without them",
                               batch->detail, replay->version));
    for (size_t i = 0; i < replay->batch_count; i++)
        TRY(replay_batch(environment, replay->batches[i], effect, error));
    effect->rewinds = true;
    effect->replayed = replay->batches;
    effect->replayed_count = replay->batch_count;
    return STATUS_OK;
}

static Status correct(Environment *environment, const Snapshot *parent, Order *order, Arena *arena,
                      Effect *effect, Error *error) {
    Batch *batch = &order->batch;
    Replay replay;
    TRY(foresee(environment, parent, order, arena, &replay, error));
    batch->state = STATE_LEARNED;
    if (replay.version >= 0)
        return rewind_and_replay(environment, &replay, batch, arena, effect, error);

    AUTO_OUTCOME outcome = {0};
    const Match *match = &order->change.match;
    if (batch->kind == KIND_ERASURE)
        TRY(apply_removal(environment, match->ids, match->id_count, &effect->model, &outcome,
                          error));
    else
        TRY(apply_order(environment, order, &effect->model, &outcome, error));
    effect->timings = outcome.timings;
    /* A retraction always makes a version, so that there is one to undo it by. */
    if (outcome.changed || batch->kind == KIND_RETRACTION)
        return STATUS_OK;
    effect_clear(effect);
    if (batch->kind != KIND_ERASURE)
        batch->state = STATE_SKIPPED;
    return STATUS_OK;
}

Status effect_compute(Environment *environment, const Snapshot *parent, Order *order, Arena *arena,
                      Effect *effect, Error *error) {
    Batch *batch = &order->batch;
    effect->model = model_retain(parent->model);
    TRY((batch->kind == KIND_TEACH ? teach : correct)(environment, parent, order, arena, effect,
                                                      error));
    if (batch->state != STATE_LEARNED)
        effect_clear(effect);
    if (effect->model) {
        Comparison comparison = compare_models(parent->model, effect->model, arena);
        batch->gained = comparison.gained;
        batch->lost = comparison.lost;
    }
    return STATUS_OK;
}
