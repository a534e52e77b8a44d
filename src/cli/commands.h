/* The commands. Each takes the arguments from its own word on, and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "core/error.h"

int run_command(int argc, char **argv);
int samples_command(int argc, char **argv);
int apply_command(int argc, char **argv);
int plugins_command(int argc, char **argv);
int new_plugin_command(int argc, char **argv);
int check_plugin_command(int argc, char **argv);

/* Both write to standard error. The first returns the exit status. */
int print_error(const hebb_error *error);
void print_notes(const notes *list);

#endif
