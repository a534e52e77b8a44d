/* The lines of [sweep]. They are gathered first, since --set may replace or remove one. */
#ifndef CLI_SWEEP_H
#define CLI_SWEEP_H

#include "cli/assignment.h"

typedef struct {
    slot *key;
    const assignment *from;
} sweep_line;

/* Start from {}. */
typedef struct {
    sweep_line lines[MAX_AXES];
    size_t count;
} sweep;

/* Adds a line, or replaces the one for that key in its place. */
bool sweep_put(sweep *self, slot *key, const assignment *from, hebb_error *error);
void sweep_remove(sweep *self, const slot *key);

/* Turns the lines into the axes of the settings. The last one varies fastest. */
bool sweep_expand(const sweep *self, settings *all, hebb_error *error);

#endif
