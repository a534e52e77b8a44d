/* Notices when a plugin changes its global or static variables. */
#ifndef CHECK_GLOBALS_H
#define CHECK_GLOBALS_H

#include "core/plugin.h"

/* A hash of all writable memory of the shared object that the rule came from. */
uint64_t globals_hash(const plugin *rule);

#endif
