/* Lists the files that a run has staged. */
#include "io/folder.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_name(file_list *self, const char *name)
{
    char **names = reallocarray(self->names, self->count + 1, sizeof *names);
    if (!names)
        return false;
    self->names = names;
    names[self->count] = strdup(name);
    return names[self->count++] != nullptr;
}

static bool add_entry(file_list *self, const FTSENT *entry, size_t prefix)
{
    if (entry->fts_errno) {
        errno = entry->fts_errno;
        return false;
    }
    bool wanted = entry->fts_info == FTS_F && fnmatch("*.part", entry->fts_name, 0) != 0 &&
                  strcmp(entry->fts_name, SUMMARY_NAME) != 0;
    return !wanted || add_name(self, entry->fts_path + prefix);
}

bool file_list_read(file_list *self, const char *folder, hebb_error *error)
{
    FTS *walk =
        fts_open((char *const[]){(char *)folder, nullptr}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    bool ok = walk != nullptr;
    for (const FTSENT *entry; ok && (entry = fts_read(walk));)
        ok = add_entry(self, entry, strlen(folder) + 1);
    if (!ok)
        error_set(error, HEBB_FAILURE, "cannot list %s: %s", folder, strerror(errno));
    if (walk)
        fts_close(walk);
    return ok;
}

void file_list_free(file_list *self)
{
    for (size_t i = 0; i < self->count; i++)
        free(self->names[i]);
    free(self->names);
    *self = (file_list){};
}
