/* Paths, and making and removing folders. */
#ifndef IO_PATH_H
#define IO_PATH_H

#include "core/error.h"
#include <limits.h>

typedef struct {
    char text[PATH_MAX + 1];
} path_text;

/* FOLDER/NAME. One that is cut short is still a byte too long for the system, so it never leads to
 * another file: whatever uses it fails with ENAMETOOLONG. */
path_text path_in(const char *folder, const char *name);

bool path_exists(const char *folder, const char *name);

/* From the last dot on, or "" if there is none. */
const char *path_ending(const char *path);

/* Makes a folder and its parents. It may exist already. */
bool make_folder(const char *path, hebb_error *error);

/* Removes a file, or a folder and all in it, following no links. */
void remove_tree(const char *path);

#endif
