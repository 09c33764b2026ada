/* Exports, imports and backups. The last operand is the file; "-" is standard input or output. */
#include "command.h"
#include "output.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static Status download_to(Invocation *invocation, FILE *file, Error *error) {
    AUTO(json_t) *query =
        invocation->typed[OPTION_NO_HISTORY] ? json_pack("{s:b}", "history", false) : NULL;
    Call call = invocation_call(invocation, "GET", invocation->command->route);
    call.query = query;
    call.download = file;
    return client_call(invocation->client, call, NULL, error);
}

static Status refuse_writing(const char *path, Error *error) {
    return error_set(error, STATUS_INVALID, "cannot write %s: %s", path, strerror(errno));
}

/* The file takes its name only when it is whole and on disk, so a failure spares the old one. */
static Status download_beside(Invocation *invocation, const char *path, json_t **result,
                              Error *error) {
    AUTO_FREE char *real = realpath(path, NULL);
    AUTO_FREE char *partial = text_format("%s.XXXXXX", real ?: path);
    AUTO(FILE) *file = fdopen(mkostemp(partial, O_CLOEXEC), "wb");
    if (!file)
        return refuse_writing(path, error);
    Status status = download_to(invocation, file, error);
    if (!status && (fflush(file) || fsync(fileno(file)) || rename(partial, real ?: path)))
        status = refuse_writing(path, error);
    if (status)
        unlink(partial);
    else
        *result = json_pack("{s:I}", "bytes", (json_int_t)ftello(file));
    return status;
}

Status run_download(Invocation *invocation, json_t **result, Error *error) {
    const char *path = invocation->operands[invocation->operand_count - 1];
    if (!strcmp(path, "-") && isatty(STDOUT_FILENO))
        return invocation_misuse(invocation, error, "name a file, or redirect standard output");
    if (!strcmp(path, "-"))
        return download_to(invocation, stdout, error);
    struct stat old;
    if (stat(path, &old) || S_ISREG(old.st_mode))
        return download_beside(invocation, path, result, error);
    AUTO(FILE) *device = fopen(path, "wbe");
    if (!device)
        return refuse_writing(path, error);
    TRY(download_to(invocation, device, error));
    return fflush(device) ? refuse_writing(path, error) : STATUS_OK;
}

Status run_import(Invocation *invocation, json_t **result, Error *error) {
    const char *path = invocation->operands[1];
    AUTO(FILE) *file = strcmp(path, "-") ? fopen(path, "rbe") : fdopen(dup(STDIN_FILENO), "rb");
    /* A folder opens, and fails only when it is read. */
    if (!file || (ungetc(getc(file), file) == EOF && ferror(file)))
        return error_set(error, STATUS_INVALID, "cannot read %s: %s", path, strerror(errno));
    AUTO(json_t) *query =
        invocation->typed[OPTION_OVERWRITE] ? json_pack("{s:b}", "replace", true) : NULL;
    Call call = invocation_call(invocation, "POST", invocation->command->route);
    call.query = query;
    call.upload = file;
    Status status = client_call(invocation->client, call, result, error);
    if (status == STATUS_CONFLICT && !query)
        return error_set(error, status, "%s exists; add --overwrite to replace it",
                         invocation->operands[0]);
    return status;
}
