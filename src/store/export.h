/* An environment as one file. It is no SQLite file, which would be unsafe to open untrusted:
 *
 *     "TOPOSENV"  format:u32  row...  BLAKE2b-256 of all before it
 *     row   = table:u8  value...
 *     value = type:u8, then nothing, i64, f64, a text as in base/bytes.h, or size:u32 and bytes
 *
 * The rows are those of the tables in the migration that has the format's number. */
#pragma once

#include "store/database.h"

#include <stdio.h>

Status export_write(Database *store, bool history, FILE *file, Error *error);

/* Fills a new store, and checks it. A fault of the file fails as STATUS_INVALID, or as
 * STATUS_UNSUPPORTED if it is no export or is from a newer release. */
Status export_read(Bytes file, Database *store, Error *error);
