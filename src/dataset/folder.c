/* A tree of pictures, in the order of the numbers in their names. */
#include "dataset/layouts.h"

#include "base/text.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <strings.h>

DEFINE_AUTO(FTS, fts_close);

bool folder_is_picture_name(const char *name) {
    /* Formats that Topos cannot read are listed too, so that they are named and not lost. */
    static const char *const extensions[] = {"jpg",  "jpeg", "jpe",  "jfif", "png", "bmp",
                                             "pnm",  "pbm",  "pgm",  "ppm",  "gif", "tif",
                                             "tiff", "webp", "heic", "heif", "avif"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < COUNT_OF(extensions); i++)
        if (!strcasecmp(dot + 1, extensions[i]))
            return true;
    return false;
}

/* Hidden files, and the folders that archivers and file servers add. */
static bool is_litter(const char *name) {
    return *name == '.' || !strcmp(name, "__MACOSX") || !strcmp(name, "@eaDir");
}

static int compare_entries(const FTSENT **a, const FTSENT **b) {
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static Status add_picture(const char *folder, const FTSENT *entry, Dataset *dataset, Error *error) {
    const char *name = entry->fts_path + strlen(folder);
    name += strspn(name, "/");
    AUTO_FREE char *outermost = text_format("%.*s", (int)strcspn(name, "/"), name);
    return dataset_add(dataset, folder, name, entry->fts_level > 1 ? outermost : NULL, error);
}

Status folder_read(const char *folder, Dataset *dataset, Error *error) {
    AUTO_FREE char *root = text_copy(folder);
    AUTO(FTS) *tree = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    if (!tree)
        return error_set(error, STATUS_INVALID, "cannot read %s: %s", folder, strerror(errno));
    for (FTSENT *entry; (entry = fts_read(tree));) {
        int kind = entry->fts_info;
        if (entry->fts_level > 0 && is_litter(entry->fts_name))
            fts_set(tree, entry, FTS_SKIP);
        else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
            return error_set(error, STATUS_INVALID, "cannot read %s: %s", entry->fts_path,
                             strerror(entry->fts_errno));
        else if ((kind == FTS_F || kind == FTS_SLNONE) && folder_is_picture_name(entry->fts_name))
            TRY(add_picture(folder, entry, dataset, error));
    }
    return STATUS_OK;
}
