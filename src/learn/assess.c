#include "learn/assess.h"

#include "base/text.h"
#include "learn/reduce.h"

#include <string.h>

#define SURE 0.8 /* in familiarity and in probability */
#define NOVEL_MARGIN 0.1F
#define NOVEL_LIKENESS 0.6F
#define REPEAT_LIKENESS 0.999F

/* A batch is flagged when so many of one place's lessons contradict the model. */
#define FLAG_SHARE (1.0 / 3)
enum {
    FLAG_COUNT = 3,
    LESSONS_PER_TASK = 32
};

typedef struct {
    const Model *parent;
    const Step *step;
    Verdict *verdicts;
} Assessment;

static bool is_novel(const Model *parent, const Reading *reading, size_t guess, size_t place) {
    if (guess != place)
        return true;
    const PlaceReading *own = &reading->places[place];
    return own->likeness < REPEAT_LIKENESS &&
           (parent->places[place].vectors < reduce_place_floor(parent) ||
            reading->blend != BLEND_USUAL ||
            (parent->place_count > 1 && own->margin < NOVEL_MARGIN) ||
            own->likeness < NOVEL_LIKENESS);
}

static Verdict judge(const Model *parent, const Step *step, size_t member, float *distances) {
    size_t vectors = parent->view.vector_count;
    if (!vectors)
        return (Verdict){.guess = -1, .novel = true};
    for (int cue = 0; cue < parent->cues.count; cue++)
        for (size_t i = 0; i < vectors; i++)
            distances[cue * vectors + i] =
                step->distances[member][cue * member + parent->vector_members[i]];
    Reading reading;
    Prediction answer;
    reading_take(parent, distances, &reading);
    reading_answer(parent, &reading, &answer);
    int guess = answer.candidates[0].place;
    /* Until two frames have differed, likeness has no scale, and only an exact repeat is known. */
    if (!parent->kernel.spread[0] && distances[0] > 0)
        return (Verdict){.guess = guess, .novel = true};
    size_t place = step->model->members[member].place;
    return (Verdict){
        .guess = guess,
        .sure = answer.familiarity >= SURE && answer.candidates[0].probability >= SURE,
        .novel = is_novel(parent, &reading, guess, place),
        .guessed = reading.places[guess],
        .own = place < parent->place_count ? reading.places[place] : (PlaceReading){0},
    };
}

static Status judge_some(void *context, size_t task, int worker, Error *error) {
    (void)worker, (void)error;
    const Assessment *assessment = context;
    const Step *step = assessment->step;
    const Model *parent = assessment->parent;
    AUTO_FREE float *distances = NEW(float, parent->cues.count * parent->view.vector_count);
    size_t lessons = step->model->member_count - step->first_new;
    for (size_t i = task * LESSONS_PER_TASK; i < (task + 1) * LESSONS_PER_TASK && i < lessons; i++)
        assessment->verdicts[i] = judge(parent, step, step->first_new + i, distances);
    return STATUS_OK;
}

Status assess_lessons(const Model *parent, const Step *step, Verdict *out, Error *error) {
    size_t lessons = step->model->member_count - step->first_new;
    return pool_run(step->pool, (lessons + LESSONS_PER_TASK - 1) / LESSONS_PER_TASK, judge_some,
                    &(Assessment){parent, step, out}, error);
}

static Confusion *find_confusion(Outcome *outcome, const char *taught, const char *guessed) {
    for (size_t i = 0; i < outcome->confusion_count; i++) {
        Confusion *confusion = &outcome->confusions[i];
        if (!strcmp(confusion->taught, taught) && !strcmp(confusion->guessed, guessed))
            return confusion;
    }
    Confusion *confusion = APPEND(outcome->confusions, outcome->confusion_count);
    *confusion = (Confusion){.taught = text_copy(taught), .guessed = text_copy(guessed)};
    return confusion;
}

void assess_record(const Model *parent, const Step *step, const Verdict *verdicts,
                   Outcome *outcome) {
    for (size_t member = step->first_new; member < step->model->member_count; member++) {
        const Verdict *verdict = verdicts++;
        int place = step->model->members[member].place;
        outcome->novelty += verdict->novel;
        if (place >= (int)parent->place_count)
            continue;
        Confusion *confusion = find_confusion(outcome, parent->places[place].name,
                                              parent->places[verdict->guess].name);
        confusion->count++;
        confusion->contradictions += verdict->sure && verdict->guess != place;
    }
}

void assess_finish(Outcome *outcome, size_t lessons) {
    outcome->novelty /= (double)lessons;
    for (size_t i = 0; i < outcome->confusion_count; i++) {
        const Confusion *confusion = &outcome->confusions[i];
        outcome->contradictions += confusion->contradictions;
        if (confusion->contradictions < FLAG_COUNT)
            continue;
        size_t taught = 0;
        for (size_t j = 0; j < outcome->confusion_count; j++)
            if (!strcmp(outcome->confusions[j].taught, confusion->taught))
                taught += outcome->confusions[j].count;
        outcome->flagged |= (double)confusion->contradictions > FLAG_SHARE * (double)taught;
    }
}
