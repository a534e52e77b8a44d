/* The results folder. A run works in a hidden folder inside it, and moves its files into place only
 * when all are complete, so that neither a failure nor --force can cost earlier results. */
#ifndef IO_FOLDER_H
#define IO_FOLDER_H

#include "io/path.h"

#define SUMMARY_NAME "summary.json"
#define CONFIG_NAME "config.ini"

/* In the hidden folder. */
#define IDENTITY_NAME "identity" /* which run it is, from the moment that it starts */
#define STATE_NAME "state"       /* how far it got, if it has been saved */
#define READY_NAME "ready"       /* its complete results, while they move into place */

typedef enum {
    FOLDER_NEW,     /* it must be empty */
    FOLDER_REPLACE, /* hebbsim's own files in it give way */
    FOLDER_RESUME,
} folder_use;

typedef struct {
    char *path;
    char *work;    /* hidden, for the lock and the saved state */
    char *staging; /* inside that: the results as they are written */
    char *ready;   /* what `staging` is renamed to, once complete */
    int lock;
    bool locked, made_here;
} results_folder;

/* Makes and locks the folder. Without a path it is a new one under results/. Close it either way.
 */
bool folder_open(results_folder *self, const char *path, folder_use use, hebb_error *error);

/* Whether it holds nothing but the hidden folder. */
bool folder_is_empty(const char *path);

/* Moves the staged files into place. A run that was killed while doing so may call it again.
 * `durable` waits for the disk first, as is always done before earlier results are removed. */
bool folder_publish(const results_folder *self, bool durable, hebb_error *error);

/* Unless `keep_work`, the hidden folder goes, and so does the folder if it is new and empty. */
void folder_close(results_folder *self, bool keep_work);

/* The files below a folder, by their relative paths, in order. Start from {}. */
typedef struct {
    char **names;
    size_t count;
} file_list;

/* Passes over drafts and summary.json. Free the list either way. */
bool file_list_read(file_list *self, const char *folder, hebb_error *error);
void file_list_free(file_list *self);

#endif
