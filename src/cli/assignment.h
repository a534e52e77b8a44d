/* What the user asked for, in the settings file and then with --set, in one form. */
#ifndef CLI_ASSIGNMENT_H
#define CLI_ASSIGNMENT_H

#include "cli/ini.h"
#include "cli/options.h"
#include "sim/settings_store.h"

typedef struct {
    const char *section; /* for a line of [sweep], that of the key that it sweeps */
    char *key;           /* null for a heading */
    char *value;         /* trimmed and without its comment, but still quoted */
    const char *origin;  /* lives as long as the settings */
    const char *folder;  /* where a relative path starts; null if the current one is gone */
    bool in_file, swept;
} assignment;

typedef struct {
    assignment *items;
    size_t count;
    ini_file file;
    char *current_folder;
} assignments;

/* Free the list either way. */
bool assignments_read(assignments *self, settings *all, const options *from, hebb_error *error);
void assignments_free(assignments *self);

#endif
