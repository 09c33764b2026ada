#include "store/backup.h"

#include "base/clock.h"
#include "base/text.h"
#include "store/database.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK = 512
};

/* The ustar header of POSIX.1-1988. */
typedef struct {
    char name[100], mode[8], owner[8], group[8], size[12], time[12], sum[8], type, link[100];
    char magic[6], version[2], unused[247];
} Header;

_Static_assert(sizeof(Header) == BLOCK, "a header is one block");

static const char zeros[2 * BLOCK];

/* In octal or, from 8 GB, in GNU tar's base 256. */
static void put_size(char field[12], uint64_t size) {
    if (size < UINT64_C(1) << 33) {
        snprintf(field, 12, "%011llo", (unsigned long long)size);
        return;
    }
    field[0] = (char)0x80;
    for (int i = 11; size; i--, size >>= 8)
        field[i] = (char)size;
}

static Header header_for(const char *name, uint64_t size) {
    Header header = {.mode = "0000600",
                     .owner = "0000000",
                     .group = "0000000",
                     .type = '0',
                     .magic = "ustar",
                     .version = {'0', '0'}};
    snprintf(header.name, sizeof header.name, "%s", name);
    put_size(header.size, size);
    put_size(header.time, time_now() / TIME_SECOND);
    memset(header.sum, ' ', sizeof header.sum);
    unsigned sum = 0;
    for (size_t i = 0; i < BLOCK; i++)
        sum += ((const uint8_t *)&header)[i];
    snprintf(header.sum, sizeof header.sum, "%06o", sum & 0777777);
    return header;
}

static Status add_file(FILE *tar, const char *name, const char *path, Error *error) {
    AUTO(FILE) *file = fopen(path, "rbe");
    struct stat status;
    if (!file || fstat(fileno(file), &status))
        return folder_failure("read the copy of", name, error);
    Header header = header_for(name, status.st_size);
    fwrite(&header, BLOCK, 1, tar);
    char piece[128 * BLOCK];
    while (!feof(file) && !ferror(file) && !ferror(tar))
        fwrite(piece, 1, fread(piece, 1, sizeof piece, file), tar);
    fwrite(zeros, 1, (BLOCK - status.st_size % BLOCK) % BLOCK, tar);
    return ferror(file) || ferror(tar) ? folder_failure("back up", name, error) : STATUS_OK;
}

static Status add_copy(FILE *tar, Folder *folder, const char *name, const char *path,
                       Error *error) {
    AUTO_FREE char *copy = folder_spool_path(folder);
    Status status = database_copy(path, copy, error);
    if (!status)
        status = add_file(tar, name, copy, error);
    database_remove(copy, &(Error){0});
    return status;
}

Status backup_add_environment(FILE *tar, Folder *folder, const char *name, bool open,
                              Error *error) {
    AUTO_FREE char *path = folder_environment_path(folder, name);
    AUTO_FREE char *entry = text_format(FOLDER_ENVIRONMENTS "/%s", basename(path));
    if (open)
        return add_copy(tar, folder, entry, path, error);
    AUTO_FREE char *log = text_format("%s-wal", path), *log_entry = text_format("%s-wal", entry);
    TRY(add_file(tar, entry, path, error));
    return access(log, F_OK) ? STATUS_OK : add_file(tar, log_entry, log, error);
}

Status backup_finish(FILE *tar, Folder *folder, Error *error) {
    AUTO_FREE char *tokens = folder_path(folder, FOLDER_TOKENS);
    if (!access(tokens, F_OK))
        TRY(add_copy(tar, folder, FOLDER_TOKENS, tokens, error));
    return fwrite(zeros, sizeof zeros, 1, tar) ? STATUS_OK
                                               : folder_failure("write", "the backup", error);
}
