/* From a settings file and options to checked settings, and back to text. */
#ifndef CLI_CONFIGURE_H
#define CLI_CONFIGURE_H

#include "cli/options.h"
#include "sim/settings.h"

/* Without `with_rules`, none is selected or loaded, and their sections are passed over. */
settings *settings_load(const options *from, bool with_rules, hebb_error *error);
void settings_free(settings *all);

/* The text of config.ini: every setting, a line each. Release it with free(). */
char *settings_text(const settings *all, hebb_error *error);

#endif
