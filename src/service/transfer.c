#include "service/transfer.h"

#include "base/log.h"
#include "service/registry.h"
#include "store/backup.h"
#include "store/export.h"

#include <fcntl.h>
#include <unistd.h>

/* A file is made whole before it is sent, so that a slow client holds up no store. */
static Status open_spool(Service *service, FILE **out, Error *error) {
    int descriptor;
    TRY(service_spool(service, &descriptor, error));
    *out = fdopen(descriptor, "w+b");
    if (*out)
        return STATUS_OK;
    close(descriptor);
    return folder_failure("open", "a temporary file", error);
}

static Status hand_over(FILE *file, int *descriptor, Error *error) {
    if (fflush(file) || fseek(file, 0, SEEK_SET) || fflush(file) ||
        (*descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0)) < 0)
        return folder_failure("write", "a temporary file", error);
    return STATUS_OK;
}

Status transfer_export(Environment *environment, bool history, int *descriptor, Error *error) {
    AUTO(FILE) *file = NULL;
    TRY(open_spool(environment->service, &file, error));
    USE_STORE(environment, error);
    TRY(export_write(store, history, file, error));
    return hand_over(file, descriptor, error);
}

static Status fill_from_export(void *file, Database *store, Error *error) {
    TRY(export_read(*(const Bytes *)file, store, error));
    Options options;
    if (store_load_options(store, option_settings, &options, error))
        return error_prefix(error, "the export is damaged");
    return STATUS_OK;
}

Status transfer_import(Service *service, const char *name, Bytes file, bool replace,
                       Environment **out, Error *error) {
    TRY(registry_install(service, name, replace, fill_from_export, &file, out, error));
    log_line(LOG_INFO, "%s: imported", name);
    return STATUS_OK;
}

/* The lock keeps an erasure from finishing while a copy with the frame lies in the spool. */
static Status back_up(Environment *environment, FILE *tar, Error *error) {
    LOCK(&environment->store_lock);
    return backup_add_environment(tar, environment->service->folder, environment->name,
                                  environment->store != NULL, error);
}

Status transfer_backup(Service *service, int *descriptor, Error *error) {
    AUTO(FILE) *tar = NULL;
    TRY(open_spool(service, &tar, error));
    LOCK(&service->admin_lock);
    AUTO_ROLL roll = registry_roll(service);
    for (size_t i = 0; i < roll.count; i++)
        TRY(back_up(roll.items[i], tar, error));
    TRY(backup_finish(tar, service->folder, error));
    return hand_over(tar, descriptor, error);
}
