/* Rules as the command line names them. */
#ifndef CLI_COMPILE_H
#define CLI_COMPILE_H

#include "core/plugin.h"

/* `word` is a name, the path of a .so, or the path of a .c file, which is compiled first. */
bool plugin_from_word(plugin *into, const char *word, hebb_error *error);

#endif
