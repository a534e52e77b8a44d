/* The commands. Each takes the arguments from its own word on, and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "core/error.h"

typedef struct cluster cluster;

/* The whole program. `ranks` is null for one process. */
int dispatch(int argc, char **argv, const cluster *ranks);

int run_command(int argc, char **argv, const cluster *ranks);
int samples_command(int argc, char **argv);
int apply_command(int argc, char **argv);
int plugins_command(int argc, char **argv);
int new_plugin_command(int argc, char **argv);
int check_plugin_command(int argc, char **argv);

/* Both write to standard error. The first returns the exit status. */
int print_error(const hebb_error *error);
void print_notes(const notes *list);

#endif
