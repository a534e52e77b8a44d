/* Loads settings as the command does, without running anything. */
#ifndef SUPPORT_LOADING_H
#define SUPPORT_LOADING_H

#include "cli/configure.h"
#include "harness.h"

/* Each writes `text`, unless it is null, to test.ini, and reads it with the options in `words`,
 * which single spaces separate. The first ends the test on a mistake. The second returns the
 * message of the mistake, and ends the test if there is none. */
settings *load_settings(const char *text, const char *words);
const char *settings_mistake(const char *text, const char *words);

/* The text of config.ini, and the warnings about unused settings, a line each. */
const char *config_of(const settings *all);
const char *unused_warnings(const settings *all);

const setting *setting_at(settings *all, size_t combination, const char *key);

#endif
