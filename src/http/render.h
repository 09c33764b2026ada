/* The service's records as the API's JSON. The caller owns what is returned. */
#pragma once

#include "service/ask.h"
#include "service/environment.h"
#include "service/history.h"
#include "store/tokens.h"

#include <jansson.h>

/* null for TIME_NONE. */
json_t *render_time(Time time);

json_t *render_summary(const Summary *summary);
json_t *render_batch(const Batch *batch);
/* What a dry run foresees. */
json_t *render_forecast(const Batch *batch);
json_t *render_version(const Version *version);
json_t *render_comparison(const Comparison *comparison);
json_t *render_vector(const Vector *vector);
json_t *render_answer(const Answer *answer, const Question *question);
json_t *render_robot(const RobotStatus *robot);
/* A token's environments: a list, or null for all. */
json_t *render_scope(const Token *token);
json_t *render_token(const Token *token);
