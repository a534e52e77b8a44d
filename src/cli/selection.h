/* Chooses the source and the rules, which decide what sections there are. */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include "cli/assignment.h"

/* Adds [run] and the sections of the one source that the assignments name. */
bool select_source(settings *all, const assignments *given, hebb_error *error);

/* Loads the rules of --plugin, else those of run.plugins, else the source's, with their sections.
 */
bool select_rules(settings *all, const assignments *given, const options *from, hebb_error *error);

/* Adds the section of a rule that is not selected, so that it can be checked. */
slot_table *add_idle_rule(settings *all, const char *name, hebb_error *error);

/* Adds the names that run.plugins gives, and those of all the rules that can be found. */
bool list_rule_names(settings *all, const assignments *given, notes *names, hebb_error *error);

/* Offers the name of each section that is not a rule's. */
void offer_built_in_sections(suggestion *best);

#endif
