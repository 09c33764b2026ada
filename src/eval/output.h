/* Files that the commands write. */
#pragma once

#include "base/memory.h"
#include "learn/settings.h"

#include <jansson.h>
#include <stdio.h>

DEFINE_AUTO(json_t, json_decref);

/* The number that an object has under `key`. */
double output_number(const json_t *object, const char *key);

/* Adds the settings of these names, up to a NULL, as PUT takes them. Returns `object`. */
json_t *output_settings(const LearnSettings *settings, const char *const *names, json_t *object);

/* Makes the folder, and those above it, where they are missing. */
Status output_make_folder(const char *path, Error *error);

typedef void Writer(FILE *file, const void *content);

/* Replaces `folder`/`name` with what `write` writes. */
Status output_write(const char *folder, const char *name, Writer *write, const void *content,
                    Error *error);

/* Writers for a Buffer, and for a json_t. */
Writer output_buffer, output_json;
