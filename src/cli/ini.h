/* Reads a settings file, as people really save it, into entries that know their lines. */
#ifndef CLI_INI_H
#define CLI_INI_H

#include "core/error.h"

constexpr size_t MAX_SETTINGS_BYTES = 1 << 20;
constexpr int MAX_INI_ENTRIES = 4096;
constexpr size_t MAX_INI_NAME = 100;

/* A heading, which has no key, or a setting. */
typedef struct {
    size_t line;
    const char *section;
    char *key;
    char *value; /* with its quotes, and its comment too if iniparser could not be given it */
} ini_entry;

typedef struct {
    ini_entry *entries; /* in the order of the file, with no key twice in a section */
    size_t count;
    char *folder; /* that holds the file; null for a pipe */
    char *text;
} ini_file;

/* Free the file either way. */
bool ini_read(ini_file *self, const char *path, hebb_error *error);
void ini_free(ini_file *self);

#endif
