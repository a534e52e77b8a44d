/* Tries whether a rule keeps the promises of rule.h, on every exercise that it accepts. */
#ifndef CHECK_CONFORMANCE_H
#define CHECK_CONFORMANCE_H

#include "check/exercise.h"

typedef struct {
    const char *claim;
    bool (*holds)(exercise *task, hebb_error *error);
} conformance_test;

/* In the order in which they run. A row without a claim ends the table. */
extern const conformance_test conformance_tests[];

/* Stops at the first fault, and says how to mend it. `settings` are as for rule_values_parse.
 * Call it in a process of its own: an exercise that takes over `seconds` raises SIGALRM. */
bool conformance_check(const plugin *rule, const char *const *settings, unsigned seconds,
                       whereabouts *now, hebb_error *error);

#endif
