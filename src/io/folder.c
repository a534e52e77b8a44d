/* Claims a results folder for one run. */
#include "io/folder.h"

#include "core/memory.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char WORK_NAME[] = ".hebbsim-work";

/* mkdir either makes the folder or fails, so runs that start together get one each. */
static char *make_dated_folder(hebb_error *error)
{
    char date[32], path[64];
    struct tm local;
    time_t now = time(nullptr);
    strftime(date, sizeof date, "%Y-%m-%d_%H%M%S", localtime_r(&now, &local));
    if (!make_folder("results", error))
        return nullptr;
    snprintf(path, sizeof path, "results/%s", date);
    for (unsigned k = 2; mkdir(path, 0777) != 0; k++) {
        if (errno != EEXIST) {
            error_set(error, HEBB_FAILURE, "cannot make the folder %s: %s", path, strerror(errno));
            return nullptr;
        }
        snprintf(path, sizeof path, "results/%s_%u", date, k);
    }
    return format_text(error, "%s", path);
}

bool folder_is_empty(const char *path)
{
    DIR *listing = opendir(path);
    bool empty = true;
    for (const struct dirent *entry; listing && empty && (entry = readdir(listing));)
        empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
                strcmp(entry->d_name, WORK_NAME) == 0;
    if (listing)
        closedir(listing);
    return empty;
}

static bool name_folders(results_folder *self, const char *path, hebb_error *error)
{
    self->made_here = !path || access(path, F_OK) != 0;
    self->path = path ? format_text(error, "%s", path) : make_dated_folder(error);
    if (!self->path)
        return false;
    for (size_t end = strlen(self->path); end > 1 && self->path[end - 1] == '/'; end--)
        self->path[end - 1] = '\0';
    self->work = format_text(error, "%s/%s", self->path, WORK_NAME);
    self->staging = format_text(error, "%s/%s/new", self->path, WORK_NAME);
    self->ready = format_text(error, "%s/%s/" READY_NAME, self->path, WORK_NAME);
    return self->work && self->staging && self->ready;
}

/* The kernel drops the lock when the process ends, however it ends. */
static bool take_lock(results_folder *self, hebb_error *error)
{
    self->lock = open(path_in(self->work, "lock").text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (self->lock < 0)
        return FAIL(error, "cannot write in %s: %s", self->path, strerror(errno));
    /* A lock file that has been removed belongs to a run that ended a moment ago. */
    struct stat held;
    bool busy = flock(self->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    self->locked = !busy && fstat(self->lock, &held) == 0 && held.st_nlink > 0;
    if (self->locked)
        return true;
    close(self->lock);
    return REFUSE(error, "another run is using %s", self->path);
}

static bool check_use(const results_folder *self, folder_use use, hebb_error *error)
{
    if (use == FOLDER_NEW && path_exists(self->work, IDENTITY_NAME))
        return REFUSE(error,
                      "%s holds an unfinished run; "
                      "add --resume to go on with it, or --force to start again",
                      self->path);
    if (use == FOLDER_NEW && !folder_is_empty(self->path))
        return REFUSE(error,
                      "%s is not empty; choose another folder, or add --force to replace "
                      "hebbsim's own files in it",
                      self->path);
    if (use == FOLDER_REPLACE && path_exists(self->path, CONFIG_NAME) &&
        !path_exists(self->path, SUMMARY_NAME) && !path_exists(self->work, READY_NAME))
        return REFUSE(error,
                      "%s/config.ini is not from a run of hebbsim, and would be lost; move "
                      "it, or choose another folder",
                      self->path);
    return true;
}

bool folder_open(results_folder *self, const char *path, folder_use use, hebb_error *error)
{
    *self = (results_folder){};
    if (!name_folders(self, path, error))
        return false;
    if (!make_folder(self->path, error)) {
        error->status = errno == ENOTDIR ? HEBB_MISTAKE : HEBB_FAILURE;
        return false;
    }
    if (!make_folder(self->work, error) || !take_lock(self, error) || !check_use(self, use, error))
        return false;
    /* Complete results that a killed run left half moved are earlier results like any others. */
    if (use == FOLDER_REPLACE && path_exists(self->work, READY_NAME) &&
        !folder_publish(self, true, error))
        return false;
    if (use != FOLDER_RESUME)
        remove_tree(self->staging);
    return make_folder(self->staging, error);
}

void folder_close(results_folder *self, bool keep_work)
{
    if (self->locked && !keep_work) {
        remove_tree(self->work);
        if (self->made_here)
            rmdir(self->path);
    }
    if (self->locked)
        close(self->lock);
    free(self->path);
    free(self->work);
    free(self->staging);
    free(self->ready);
}
