#include "http/render.h"

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

/* NULL, which jansson gives for a NULL text or for NaN, becomes null. */
static void put(json_t *object, const char *name, json_t *value) {
    json_object_set_new_nocheck(object, name, value ? value : json_null());
}

static void put_text(json_t *object, const char *name, const char *text) {
    put(object, name, json_string(text));
}

static void put_integer(json_t *object, const char *name, int64_t integer) {
    put(object, name, json_integer(integer));
}

static void put_number(json_t *object, const char *name, double number) {
    put(object, name, json_real(number));
}

static json_t *put_list(json_t *object, const char *name) {
    json_t *list = json_array();
    put(object, name, list);
    return list;
}

static json_t *add_object(json_t *list) {
    json_t *object = json_object();
    return json_array_append_new(list, object) ? NULL : object;
}

json_t *render_time(Time time) {
    char text[TIME_TEXT_SIZE];
    return time == TIME_NONE ? json_null() : json_string(time_format(time, text));
}

static json_t *render_setting(const Setting *row, const void *values) {
    AUTO_FREE char *text = setting_format(row, values);
    double number;
    if (row->kind == SETTING_SWITCH)
        return json_boolean(text_equal(text, "true"));
    if (row->kind == SETTING_TEXT || !text_to_number(text, &number))
        return json_string(text);
    return row->kind == SETTING_INTEGER ? json_integer((json_int_t)number) : json_real(number);
}

static void put_settings(json_t *object, const Setting *table, const void *values) {
    for (const Setting *row = table; row->name; row++)
        put(object, row->name, render_setting(row, values));
}

json_t *render_summary(const Summary *summary) {
    json_t *out = json_object();
    put_text(out, "name", summary->name);
    put_integer(out, "version", summary->version);
    put_integer(out, "support_vectors", summary->support_vectors);
    put_integer(out, "frames_taught", summary->frames_taught);
    put_integer(out, "model_bytes", summary->model_bytes);
    json_t *places = put_list(out, "places"), *cues = put_list(out, "cues");
    for (size_t i = 0; i < summary->place_count; i++) {
        json_t *place = add_object(places);
        put_text(place, "name", summary->places[i].name);
        put_integer(place, "vectors", summary->places[i].vectors);
        put_integer(place, "frames_taught", summary->places[i].frames_taught);
    }
    for (size_t i = 0; i < summary->cue_count; i++) {
        json_t *cue = add_object(cues);
        put_text(cue, "name", summary->cues[i].name);
        put_number(cue, "weight", summary->cues[i].weight);
    }
    put_number(out, "fitted_gamma", summary->fitted_gamma > 0 ? summary->fitted_gamma : NAN);
    put_number(out, "recent_accuracy",
               summary->recent_accuracy >= 0 ? summary->recent_accuracy : NAN);
    put(out, "created", render_time(summary->created));
    put(out, "updated", render_time(summary->updated));
    put_integer(out, "queued", summary->queued);
    put_integer(out, "pending_frames", summary->pending_frames);
    put_integer(out, "robots_online", summary->robots_online);
    put_settings(out, option_settings, &summary->options);
    put_settings(out, learn_settings, &summary->learning);
    put_text(out, "recipe", summary->recipe);
    return out;
}

static void put_notes(json_t *list, const FrameNote *notes, size_t count, bool with_place) {
    for (size_t i = 0; i < count; i++) {
        json_t *note = add_object(list);
        put_integer(note, "index", notes[i].index);
        put_text(note, "name", notes[i].name);
        if (with_place)
            put_text(note, "place", notes[i].place);
    }
}

/* How the model did on a batch before it learned it. */
static void put_assessment(json_t *out, const Batch *batch) {
    json_t *places = put_list(out, "places");
    for (size_t i = 0; i < batch->place_count; i++) {
        json_t *place = add_object(places);
        put_text(place, "name", batch->places[i].name);
        put_integer(place, "frames", batch->places[i].frames);
        put_integer(place, "right", batch->places[i].right);
    }
    put_number(out, "accuracy", batch->judged ? (double)batch->right / (double)batch->judged : NAN);
    json_t *confusions = put_list(out, "confusions");
    for (size_t i = 0; i < batch->confusion_count; i++) {
        json_t *confusion = add_object(confusions);
        put_text(confusion, "taught", batch->confusions[i].taught);
        put_text(confusion, "guessed", batch->confusions[i].guessed);
        put_integer(confusion, "count", batch->confusions[i].count);
    }
    bool measured = batch->kind == KIND_TEACH && batch->state != STATE_QUEUED;
    put_number(out, "novelty", measured ? batch->novelty : NAN);
    put(out, "flagged", json_boolean(batch->flagged));
    put_integer(out, "contradictions", batch->contradictions);
}

static void put_retraction(json_t *out, const Batch *batch) {
    if (batch->kind != KIND_RETRACTION || !batch->retracted_count)
        return;
    put_text(out, "method", batch->replayed ? "replayed" : "dropped");
    json_t *ids = put_list(out, "retracted");
    for (size_t i = 0; i < batch->retracted_count; i++)
        json_array_append_new(ids, json_integer(batch->retracted[i]));
}

json_t *render_batch(const Batch *batch) {
    json_t *out = json_object();
    put_integer(out, "id", batch->id);
    put_text(out, "kind", batch_kinds[batch->kind]);
    put_text(out, "state", batch_states[batch->state]);
    put(out, "version", batch->version < 0 ? NULL : json_integer(batch->version));
    put(out, "time", render_time(batch->time));
    put_text(out, "robot", batch->robot);
    put_text(out, "sequence", batch->sequence);
    put_integer(out, "frames", batch->frames);
    put_assessment(out, batch);
    put_notes(put_list(out, "blank"), batch->blank, batch->blank_count, false);
    put_notes(put_list(out, "set_aside"), batch->set_aside, batch->set_aside_count, true);
    put_integer(out, "gained", batch->gained);
    put_integer(out, "lost", batch->lost);
    put_integer(out, "support_vectors", batch->support_vectors);
    put_integer(out, "frames_taught", batch->frames_taught);
    put_number(out, "seconds", round(batch->seconds * 1e6) / 1e6);
    put_text(out, "detail", batch->detail);
    put_retraction(out, batch);
    return out;
}

json_t *render_forecast(const Batch *batch) {
    json_t *out = json_object();
    put(out, "dry_run", json_true());
    put_integer(out, "vectors", batch->frames);
    json_t *places = put_list(out, "places");
    for (size_t i = 0; i < batch->place_count; i++) {
        json_t *place = add_object(places);
        put_text(place, "name", batch->places[i].name);
        put_integer(place, "vectors", batch->places[i].frames);
    }
    if (batch->kind == KIND_ROLLBACK) {
        put_integer(out, "version", batch->version);
        put_integer(out, "gained", batch->gained);
    }
    put_retraction(out, batch);
    return out;
}

json_t *render_version(const Version *version) {
    json_t *out = json_object();
    put_integer(out, "version", version->number);
    put(out, "time", render_time(version->time));
    put(out, "batch", version->batch ? json_integer(version->batch) : NULL);
    put_text(out, "kind", version->batch ? batch_kinds[version->kind] : NULL);
    put_integer(out, "support_vectors", version->support_vectors);
    put(out, "pinned", json_boolean(version->pinned));
    put(out, "current", json_boolean(version->current));
    return out;
}

json_t *render_comparison(const Comparison *comparison) {
    json_t *out = json_object();
    put_integer(out, "from", comparison->from);
    put_integer(out, "to", comparison->to);
    put_integer(out, "gained", comparison->gained);
    put_integer(out, "lost", comparison->lost);
    json_t *places = put_list(out, "places");
    for (size_t i = 0; i < comparison->place_count; i++) {
        json_t *place = add_object(places);
        put_text(place, "name", comparison->places[i].name);
        put_integer(place, "gained", comparison->places[i].gained);
        put_integer(place, "lost", comparison->places[i].lost);
    }
    return out;
}

static json_t *render_pose(Pose pose) {
    json_t *out = json_object();
    put_number(out, "x", pose.x);
    put_number(out, "y", pose.y);
    put_number(out, "theta", pose.theta);
    return out;
}

json_t *render_vector(const Vector *vector) {
    const Provenance *frame = &vector->frame;
    json_t *out = json_object();
    put_integer(out, "id", frame->id);
    put_text(out, "place", vector->place);
    put_integer(out, "batch", frame->batch);
    put_text(out, "robot", frame->robot);
    put_text(out, "sequence", frame->sequence);
    put_text(out, "name", frame->name);
    put(out, "time", render_time(frame->time));
    put(out, "pose", frame->pose.known ? render_pose(frame->pose) : NULL);
    put_number(out, "weight", vector->weight);
    put(out, "thumbnail", json_boolean(frame->has_thumbnail));
    return out;
}

static void put_guess(json_t *object, const char *measure, Guess guess) {
    put_text(object, "place", guess.place);
    put_number(object, measure, guess.probability);
}

static void put_explanation(json_t *out, const Explanation *explanation) {
    put_text(out, "place", explanation->place);
    json_t *vectors = put_list(out, "vectors");
    for (size_t i = 0; i < explanation->count; i++) {
        json_t *vector = render_vector(&explanation->evidence[i].vector);
        put_number(vector, "similarity", explanation->evidence[i].similarity);
        put_number(vector, "contribution", explanation->evidence[i].contribution);
        json_array_append_new(vectors, vector);
    }
}

json_t *render_answer(const Answer *answer, const Question *question) {
    json_t *out = json_object();
    put_guess(out, "confidence", answer->best);
    put_integer(out, "version", answer->version);
    json_t *candidates = put_list(out, "candidates");
    for (size_t i = 0; i < answer->candidate_count; i++)
        put_guess(add_object(candidates), "probability", answer->candidates[i]);
    if (question->robot) {
        json_t *tracked = json_object();
        put_guess(tracked, "confidence", answer->tracked);
        put(out, "tracked", tracked);
    }
    if (answer->blank)
        put(out, "blank", json_true());
    if (question->explain) {
        json_t *list = put_list(out, "explanation");
        for (size_t i = 0; i < answer->explanation_count; i++)
            put_explanation(add_object(list), &answer->explanations[i]);
    }
    return out;
}

json_t *render_robot(const RobotStatus *robot) {
    json_t *out = json_object();
    put_text(out, "robot", robot->name);
    put_guess(out, "confidence", robot->tracked);
    put(out, "last_contact", render_time(robot->last_contact));
    put_integer(out, "frames", robot->frames);
    put_number(out, "unrecognised_share",
               (double)robot->unrecognised / (double)MAX(robot->frames, 1));
    return out;
}

json_t *render_scope(const Token *token) {
    if (!token->environments)
        return json_null();
    json_t *names = json_array();
    for (const char *at = token->environments; *(at += strspn(at, " ")); at += strcspn(at, " "))
        json_array_append_new(names, json_stringn(at, strcspn(at, " ")));
    return names;
}

json_t *render_token(const Token *token) {
    json_t *out = json_object();
    put_integer(out, "id", token->id);
    put_text(out, "name", token->name);
    put_text(out, "role", role_names[token->role]);
    put(out, "environments", render_scope(token));
    put_text(out, "robot", token->robot);
    put(out, "created", render_time(token->created));
    return out;
}
