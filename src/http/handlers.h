/* The handlers that routes.c names, by the file that has them. */
#pragma once

#include "http/routes.h"

/* api_environments.c */
Handler list_environments, put_environment, get_environment, patch_environment, delete_environment;
Handler export_environment, import_environment;

/* api_teaching.c */
Handler post_batch, post_frame, flush_frames, approve_batch, reject_batch;
Handler list_review, teach_review, discard_review;

/* api_asking.c */
Handler predict, list_robots, stream_events;

/* api_records.c */
Handler list_batches, get_batch, list_versions, pin_version, compare_versions;
Handler list_vectors, get_vector, get_thumbnail, list_origins;

/* api_corrections.c */
Handler post_correction, relabel_vector, delete_vector, rename_place, delete_place;
Handler roll_back, retract_batch, retract_robot;

/* api_server.c */
Handler get_health, get_caller, get_backup, check_store, list_tokens, create_token, revoke_token;

/* metrics.c */
Handler get_metrics;

/* dashboard.c */
Handler get_dashboard;

/* Answers with a row of the history: with `status`, or with 202 if it is not yet in effect. */
Status answer_with_batch(Request *request, const Batch *batch, unsigned status, Error *error);

/* The conditions on vectors that a URL and a correction share. */
Match read_match(Fields *fields);
