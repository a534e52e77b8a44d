/* Finds, loads and checks rules. A loaded rule stays for the life of the process. */
#ifndef CORE_PLUGIN_H
#define CORE_PLUGIN_H

#include "core/error.h"
#include <hebbsim/rule.h>

typedef struct {
    hebb_rule rule;
    /* The rule's own table, then `rate` and `anneal` if it may take them, then an empty row. */
    hebb_parameter parameters[HEBB_MAX_PARAMETERS + 3];
    size_t own_parameters;
    uint64_t fingerprint; /* of the code */
} plugin;

/* What the word "off" reads as in the `anneal` row. */
constexpr int ANNEAL_OFF = -1;

constexpr int MAX_NAME_LENGTH = 48;

/* A letter, then lower-case letters, digits and underscores. */
bool is_plain_name(const char *name);

/* Loads a shared object, and checks its version, name, table and callbacks. */
bool plugin_load(plugin *into, const char *path, hebb_error *error);

/* Looks in $HEBBSIM_PLUGIN_PATH, then among the built-in rules, never in the current folder.
 * `name` may be in any case. What is not a plain name is refused. */
bool plugin_find(plugin *into, const char *name, hebb_error *error);

/* Adds the name of every rule that plugin_find can see, in order, without loading any. */
void plugin_names(notes *names);

#endif
