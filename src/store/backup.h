/* A backup: a tar file of copies of the data folder's databases. */
#pragma once

#include "store/folder.h"

#include <stdio.h>

/* A store that is not `open`, because it cannot be loaded, is copied byte for byte with its log. */
Status backup_add_environment(FILE *tar, Folder *folder, const char *name, bool open, Error *error);
/* Adds the tokens, if there are any, and ends the file. */
Status backup_finish(FILE *tar, Folder *folder, Error *error);
