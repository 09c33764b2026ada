/* Predictions, and the robots that ask for them. Nothing here waits for learning or the disk. */
#pragma once

#include "feature/recipe.h"
#include "service/vectors.h"

enum {
    ANSWER_CANDIDATES = 5,
    ANSWER_EVIDENCE = 5,
};

typedef struct {
    Frame frame;
    const char *robot; /* optional; adds tracking */
    Time time;         /* or TIME_NONE for now */
    bool explain;
} Question;

typedef struct {
    const char *place; /* NULL for somewhere unknown */
    double probability;
} Guess;

typedef struct {
    const char *place;
    size_t count;
    struct {
        Vector vector;
        double similarity, contribution;
    } evidence[ANSWER_EVIDENCE];
} Explanation;

typedef struct {
    int64_t version;
    bool blank;
    Guess best;    /* its probability is the first candidate's, recognised or not */
    Guess tracked; /* if a robot asked */
    Guess candidates[ANSWER_CANDIDATES];
    Explanation explanations[2]; /* for the winner and the runner-up, if asked for */
    size_t candidate_count, explanation_count;
} Answer;

/* Adds to `timings`. Under overload it soon fails as STATUS_BUSY or STATUS_UNAVAILABLE. */
Status ask_place(Environment *environment, const Question *question, Arena *arena, Answer *out,
                 Timings *timings, Error *error);

typedef struct {
    const char *name;
    Guess tracked;
    Time last_contact;
    int64_t frames, unrecognised;
} RobotStatus;

/* The robots heard from since the start, in strcmp() order. Past the limit on robots, the one that
 * has been silent longest is forgotten. */
void ask_robots(Environment *environment, Arena *arena, RobotStatus **out, size_t *count);
