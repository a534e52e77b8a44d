/* Paths, and making and removing folders. */
#include "io/path.h"

#include "core/memory.h"
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

path_text path_in(const char *folder, const char *name)
{
    path_text joined;
    /* It must not be left ending in a slash, which nftw would drop. */
    if (snprintf(joined.text, sizeof joined.text, "%s/%s", folder, name) >= PATH_MAX)
        memset(joined.text + PATH_MAX - strlen("..."), '.', strlen("..."));
    return joined;
}

bool path_exists(const char *folder, const char *name)
{
    struct stat there;
    return lstat(path_in(folder, name).text, &there) == 0;
}

const char *path_ending(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? dot : "";
}

static bool make_one_folder(const char *path)
{
    struct stat there;
    if (mkdir(path, 0777) == 0)
        return true;
    int cause = errno == EEXIST ? ENOTDIR : errno;
    bool exists = stat(path, &there) == 0 && S_ISDIR(there.st_mode);
    errno = cause;
    return exists;
}

bool make_folder(const char *path, hebb_error *error)
{
    char *part = format_text(error, "%s/", path);
    if (!part)
        return false;
    bool ok = true;
    for (char *slash = part; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        ok = make_one_folder(part) ||
             FAIL(error, "cannot make the folder %s: %s", part, strerror(errno));
        *slash = '/';
    }
    free(part);
    return ok;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    constexpr size_t OPEN_FOLDERS = 16;
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
