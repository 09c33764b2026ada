/* The data folder:
 *
 *     lock               held by the one daemon; its content says how the last one ended
 *     tokens.db
 *     environments/      NAME.db for each; capitals are spelled out, as in lab.1.db for "Lab"
 *     spool/             files being made; emptied at each start
 *
 * Thread-safe. Every returned text is the caller's to free. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/memory.h"

#include <stdbool.h>

#define FOLDER_TOKENS "tokens.db"
#define FOLDER_ENVIRONMENTS "environments"

typedef struct Folder Folder;

/* Makes the folder and its parents if need be, and closes it to all but its owner. It takes no
 * lock, so it serves for making a token while a daemon runs. */
Status folder_prepare(const char *path, Error *error);

/* Prepares and locks it. */
Status folder_open(const char *path, Folder **out, Error *error);
void folder_close(Folder *folder);
DEFINE_AUTO(Folder, folder_close);

/* From now on, a crash of this process is recorded for the next. For one folder at a time. */
void folder_watch_for_crashes(Folder *folder);
/* Did the last daemon crash, as opposed to stopping or being killed? */
bool folder_crashed(const Folder *folder);

char *folder_path(const Folder *folder, const char *file);
char *folder_environment_path(const Folder *folder, const char *name);
Status folder_list_environments(const Folder *folder, Arena *arena, const char ***names,
                                size_t *count, Error *error);

/* Puts a closed database in place as the environment's, in one durable step. The log of a file
 * that it replaces is lost, so empty that first. */
Status folder_install(const Folder *folder, const char *path, const char *name, Error *error);
Status folder_remove_environment(const Folder *folder, const char *name, Error *error);

/* A path in the spool that nothing has. */
char *folder_spool_path(Folder *folder);
/* Opens a nameless file there. */
Status folder_spool(Folder *folder, int *descriptor, Error *error);

/* Fills `error` from errno, for a failure to `verb` a file. */
Status folder_failure(const char *verb, const char *path, Error *error);
