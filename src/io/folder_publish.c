/* Moves complete results into place. Every step may be done twice, so a kill loses nothing. */
#include "io/folder.h"

#include <errno.h>
#include <jansson.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The list comes from a file that anyone may have edited, so it is held inside the folder. */
static void remove_listed(const char *root, const char *name)
{
    char path[PATH_MAX];
    path_text listed = path_in(root, name);
    if (!realpath(listed.text, path) || strcmp(listed.text, path) != 0)
        return;
    unlink(path);
    for (char *slash; (slash = strrchr(path, '/')) > path + strlen(root);) {
        *slash = '\0';
        rmdir(path);
    }
}

static void remove_earlier_results(const char *folder)
{
    char root[PATH_MAX];
    if (!realpath(folder, root))
        return;
    path_text path = path_in(root, SUMMARY_NAME);
    json_t *summary = json_load_file(path.text, 0, nullptr);
    json_t *files = json_object_get(summary, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        if (name)
            remove_listed(root, name);
    }
    json_decref(summary);
    unlink(path.text);
}

static bool move_file(const results_folder *self, const char *name, hebb_error *error)
{
    path_text to = path_in(self->path, name), parent = to;
    return make_folder(dirname(parent.text), error) &&
           (rename(path_in(self->ready, name).text, to.text) == 0 ||
            FAIL(error, "cannot write %s: %s", to.text, strerror(errno)));
}

static bool move_files(const results_folder *self, hebb_error *error)
{
    file_list files = {};
    bool ok = file_list_read(&files, self->ready, error);
    for (size_t i = 0; ok && i < files.count; i++)
        ok = move_file(self, files.names[i], error);
    file_list_free(&files);
    return ok && move_file(self, SUMMARY_NAME, error);
}

static bool mark_ready(const results_folder *self, bool durable)
{
    bool replaces = path_exists(self->path, SUMMARY_NAME);
    if ((durable || replaces) && syncfs(self->lock) != 0)
        return false;
    return rename(self->staging, self->ready) == 0;
}

bool folder_publish(const results_folder *self, bool durable, hebb_error *error)
{
    if (!path_exists(self->work, READY_NAME) && !mark_ready(self, durable))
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
