#include "store/folder.h"

#include "base/text.h"
#include "store/database.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

DEFINE_AUTO(DIR, closedir);

struct Folder {
    char *path;
    int lock;
    bool crashed, watched;
    _Atomic uint64_t spooled;
};

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};

/* A signal handler takes no context, so this one thing is global. It is set before any thread
 * starts. */
static struct {
    int lock;
    struct sigaction former[COUNT_OF(crash_signals)];
} watch;

Status folder_failure(const char *verb, const char *path, Error *error) {
    bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    return error_set(error, full ? STATUS_NO_SPACE : STATUS_UNAVAILABLE, "cannot %s %s: %s; %s",
                     verb, path, strerror(errno),
                     full ? "the disk is full, so free some space and try again"
                          : "check the disk and the data folder's permissions");
}

static Status sync_folder(const char *path, Error *error) {
    AUTO(DIR) *folder = opendir(path);
    return !folder || fsync(dirfd(folder)) ? folder_failure("sync", path, error) : STATUS_OK;
}

static Status make_folder(const char *path, Error *error) {
    if (mkdir(path, 0700))
        return errno == EEXIST ? STATUS_OK : folder_failure("make the folder", path, error);
    AUTO_FREE char *parent = text_format("%s/..", path);
    return sync_folder(parent, error);
}

Status folder_prepare(const char *path, Error *error) {
    AUTO_FREE char *partial = text_copy(path);
    for (char *slash = partial; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        TRY(make_folder(partial, error));
    }
    TRY(make_folder(path, error));
    struct stat status;
    if (stat(path, &status) || !S_ISDIR(status.st_mode))
        return error_set(error, STATUS_INVALID, "%s is not a folder", path);
    if (access(path, W_OK))
        return folder_failure("write in the data folder", path, error);
    if (status.st_mode & 077 && chmod(path, status.st_mode & 0700))
        return folder_failure("keep others out of", path, error);
    return STATUS_OK;
}

char *folder_path(const Folder *folder, const char *file) {
    return text_format("%s/%s", folder->path, file);
}

/* A log outlives its database only if a deletion was cut short. */
static bool is_stray_log(DIR *entries, const char *file) {
    const char *ending = strstr(file, ".db-");
    AUTO_FREE char *owner = ending ? text_format("%.*s.db", (int)(ending - file), file) : NULL;
    return owner && faccessat(dirfd(entries), owner, F_OK, 0) && errno == ENOENT;
}

/* Makes a subfolder, and removes its stray logs or all its files. */
static Status clean_subfolder(const Folder *folder, const char *name, bool all, Error *error) {
    AUTO_FREE char *path = folder_path(folder, name);
    TRY(make_folder(path, error));
    AUTO(DIR) *entries = opendir(path);
    if (!entries)
        return folder_failure("read", path, error);
    for (struct dirent *entry; (entry = readdir(entries));)
        if (all || is_stray_log(entries, entry->d_name))
            unlinkat(dirfd(entries), entry->d_name, 0);
    return STATUS_OK;
}

Status folder_open(const char *path, Folder **out, Error *error) {
    TRY(folder_prepare(path, error));
    AUTO(Folder) *folder = NEW(Folder, 1);
    folder->path = text_copy(path);
    AUTO_FREE char *lock = folder_path(folder, "lock");
    folder->lock = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (folder->lock < 0)
        return folder_failure("open", lock, error);
    if (flock(folder->lock, LOCK_EX | LOCK_NB))
        return errno != EWOULDBLOCK
                   ? folder_failure("lock", lock, error)
                   : error_set(error, STATUS_CONFLICT,
                               "the data folder %s is in use by another toposd; stop that one, "
                               "or choose another folder",
                               path);
    folder->crashed = lseek(folder->lock, 0, SEEK_END) > 0;
    TRY(clean_subfolder(folder, FOLDER_ENVIRONMENTS, false, error));
    TRY(clean_subfolder(folder, "spool", true, error));
    *out = TAKE(folder);
    return STATUS_OK;
}

static void stop_watching(void) {
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &watch.former[i], NULL);
}

static void record_crash(int signal) {
    (void)!ftruncate(watch.lock, 1); /* a hole, which a full disk allows too */
    stop_watching();
    raise(signal);
}

void folder_watch_for_crashes(Folder *folder) {
    (void)!ftruncate(folder->lock, 0);
    folder->watched = true;
    watch.lock = folder->lock;
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i],
                  &(struct sigaction){.sa_handler = record_crash, .sa_flags = SA_ONSTACK},
                  &watch.former[i]);
}

bool folder_crashed(const Folder *folder) {
    return folder->crashed;
}

void folder_close(Folder *folder) {
    if (folder->watched)
        stop_watching();
    if (folder->lock >= 0)
        close(folder->lock);
    free(folder->path);
    free(folder);
}

/* Some file systems take "Lab" and "lab" for one name, so capitals are written as a bit mask. */
static char *file_of(const char *name) {
    AUTO_FREE char *lower = text_copy(name);
    uint64_t capitals = 0;
    for (int i = 0; i < 64 && lower[i]; i++) {
        capitals |= (uint64_t)(isupper((unsigned char)lower[i]) != 0) << i;
        lower[i] = (char)tolower((unsigned char)lower[i]);
    }
    return capitals ? text_format("%s.%" PRIx64 ".db", lower, capitals)
                    : text_format("%s.db", lower);
}

/* The inverse of file_of(), or NULL. */
static char *name_of(const char *file) {
    size_t length = strcspn(file, ".");
    if (!length || !file[length])
        return NULL;
    const char *mask = file + length + 1;
    uint64_t capitals = text_equal(mask, "db") ? 0 : strtoull(mask, NULL, 16);
    AUTO_FREE char *name = text_format("%.*s", (int)length, file);
    for (size_t i = 0; i < 64 && i < length; i++)
        if (capitals >> i & 1)
            name[i] = (char)toupper((unsigned char)name[i]);
    AUTO_FREE char *expected = file_of(name);
    return text_equal(expected, file) ? TAKE(name) : NULL;
}

char *folder_environment_path(const Folder *folder, const char *name) {
    AUTO_FREE char *file = file_of(name);
    return text_format("%s/" FOLDER_ENVIRONMENTS "/%s", folder->path, file);
}

Status folder_list_environments(const Folder *folder, Arena *arena, const char ***names,
                                size_t *count, Error *error) {
    AUTO_FREE char *path = folder_path(folder, FOLDER_ENVIRONMENTS);
    AUTO(DIR) *entries = opendir(path);
    if (!entries)
        return folder_failure("read", path, error);
    *names = NULL;
    *count = 0;
    for (struct dirent *entry; (entry = readdir(entries));) {
        const char *name = arena_adopt(arena, name_of(entry->d_name));
        if (name)
            *APPEND(*names, *count) = name;
    }
    arena_adopt(arena, *names);
    return STATUS_OK;
}

static Status sync_environments(const Folder *folder, Error *error) {
    AUTO_FREE char *path = folder_path(folder, FOLDER_ENVIRONMENTS);
    return sync_folder(path, error);
}

Status folder_install(const Folder *folder, const char *path, const char *name, Error *error) {
    AUTO_FREE char *target = folder_environment_path(folder, name);
    AUTO_FREE char *log = text_format("%s-wal", target);
    struct stat status;
    if ((!stat(log, &status) && status.st_size && unlink(log)) || rename(path, target))
        return folder_failure("write", basename(target), error);
    return sync_environments(folder, error);
}

Status folder_remove_environment(const Folder *folder, const char *name, Error *error) {
    AUTO_FREE char *path = folder_environment_path(folder, name);
    TRY(database_remove(path, error));
    return sync_environments(folder, error);
}

char *folder_spool_path(Folder *folder) {
    return text_format("%s/spool/%" PRIu64, folder->path, ++folder->spooled);
}

Status folder_spool(Folder *folder, int *descriptor, Error *error) {
    AUTO_FREE char *path = folder_spool_path(folder);
    *descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (*descriptor < 0)
        return folder_failure("make", "a temporary file", error);
    unlink(path);
    return STATUS_OK;
}
