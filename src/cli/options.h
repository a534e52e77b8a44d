/* The options of the run command, which `samples` shares. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "core/error.h"
#include <stdio.h>

typedef struct {
    const char *config, *output; /* null if not given */
    const char **plugins;        /* each --plugin as typed, perhaps a comma list */
    size_t plugin_count;
    const char **assignments; /* each --set */
    size_t assignment_count;
    size_t threads; /* 0 if not given */
    bool quiet, no_plots, force, resume, help, version;
} options;

/* argv[0] is the program or the command word. Free the options either way. */
bool options_parse(options *self, int argc, char **argv, hebb_error *error);
void options_free(options *self);

/* Prints the version if that was asked for, and otherwise the usage. */
void options_describe(const options *self);

#endif
