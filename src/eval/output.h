/* Files that the commands write. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* Makes the folder, and those above it, where they are missing. */
Status output_make_folder(const char *path, Error *error);

typedef void Writer(FILE *file, const void *content);

/* Replaces `folder`/`name` with what `write` writes. */
Status output_write(const char *folder, const char *name, Writer *write, const void *content,
                    Error *error);

/* Writers for a Buffer, and for a json_t. */
Writer output_buffer, output_json;

/* One quoted CSV field, which a spreadsheet takes as text and never as a formula. */
void output_csv_text(FILE *file, const char *text);
