/* Reads the settings of one series, and checks them against its source and its rule. */
#ifndef SIM_RECIPE_H
#define SIM_RECIPE_H

#include "sim/group.h"

/* Fills `into` and the series that it points to, whose rule, plugin and combination are set. */
bool recipe_read(experiment *self, recipe *into, hebb_error *error);

void start_files_free(start_file *list);

#endif
