/* Moves complete results into place. Every step may be done twice, so a kill loses nothing. */
#include "io/folder.h"

#include "core/memory.h"
#include "io/output.h"
#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool join_path(char path[PATH_MAX], const char *folder, const char *name)
{
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

/* The list comes from a file that anyone may have edited, so it is held inside the folder. */
static void remove_listed(const char *root, const char *name)
{
    char path[PATH_MAX], real[PATH_MAX];
    if (!name || !join_path(path, root, name) || !realpath(path, real) || strcmp(path, real) != 0)
        return;
    unlink(path);
    for (char *slash; (slash = strrchr(path, '/')) > path + strlen(root);) {
        *slash = '\0';
        rmdir(path);
    }
}

static void remove_earlier_results(const char *folder)
{
    char root[PATH_MAX], path[PATH_MAX];
    if (!realpath(folder, root) || !join_path(path, root, SUMMARY_NAME))
        return;
    json_t *summary = json_load_file(path, 0, NULL), *files = json_object_get(summary, "files");
    for (size_t i = 0; i < json_array_size(files); i++)
        remove_listed(root, json_string_value(json_array_get(files, i)));
    json_decref(summary);
    unlink(path);
}

static bool move_file(const results_folder *self, const char *name, hebb_error *error)
{
    char from[PATH_MAX], to[PATH_MAX];
    if (join_path(from, self->ready, name) && join_path(to, self->path, name)) {
        char *slash = strrchr(to, '/');
        *slash = '\0';
        if (!make_folder(to, error))
            return false;
        *slash = '/';
        if (rename(from, to) == 0)
            return true;
    }
    return FAIL(error, "cannot write %s/%s: %s", self->path, name, strerror(errno));
}

static bool move_files(const results_folder *self, hebb_error *error)
{
    file_list files = {0};
    bool ok = file_list_read(&files, self->ready, error);
    for (size_t i = 0; ok && i < files.count; i++)
        ok = move_file(self, files.names[i], error);
    file_list_free(&files);
    return ok && move_file(self, SUMMARY_NAME, error);
}

bool folder_publish(const results_folder *self, bool durable, hebb_error *error)
{
    bool replaces = path_exists(self->path, SUMMARY_NAME);
    if (!path_exists(self->work, "ready") && (((durable || replaces) && syncfs(self->lock) != 0) ||
                                              rename(self->staging, self->ready) != 0))
        return FAIL(error, "cannot write in %s: %s", self->path, strerror(errno));

    /* The old summary goes before any new file comes, and the new one comes last. */
    if (path_exists(self->ready, SUMMARY_NAME)) {
        remove_earlier_results(self->path);
        if (!move_files(self, error))
            return false;
    }
    remove_tree(self->ready);
    return true;
}
