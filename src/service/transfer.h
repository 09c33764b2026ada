/* Whole environments, and the whole store, as files. A file that is given out has no name and
 * stands at its start; the caller sends it at the client's pace, and closes it. */
#pragma once

#include "service/service.h"

/* Without `history`, the only version is the current one, and no batch can be replayed. */
Status transfer_export(Environment *environment, bool history, int *descriptor, Error *error);

/* Creates the environment, not frozen, from the untrusted bytes of an export, which may be a
 * mapped file. If it exists that is a conflict, unless `replace` is set. Release `*out`. */
Status transfer_import(Service *service, const char *name, Bytes file, bool replace,
                       Environment **out, Error *error);

/* A tar file that unpacks to a data folder. */
Status transfer_backup(Service *service, int *descriptor, Error *error);
