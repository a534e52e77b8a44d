/* A cut through a sweep: one or two keys vary, and the rest keep the values of a chosen series. */
#ifndef REPORT_SLICE_H
#define REPORT_SLICE_H

#include "report/task.h"
#include <stdio.h>

constexpr size_t SIDE_VALUES = 100;

/* The values of one swept key that a figure shows. */
typedef struct {
    const axis *key;
    axis_set bit;
    bool numeric; /* every value is a number, and they are in ascending order here */
    size_t count;
    size_t picks[SIDE_VALUES]; /* positions among the key's values */
    const char *words[SIDE_VALUES];
    double numbers[SIDE_VALUES]; /* if not numeric, 0, 1, 2 and so on */
} side;

/* Picks up to `most` values evenly from the sweep's key number `index`. */
void side_pick(side *self, const settings *all, size_t index, size_t most);

/* Says so, if values were left out. */
void side_explain(const side *self, FILE *caption);

/* Fills cells[row * across->count + column] with the series of the same rule and task as `through`,
 * or with null where there is none. `down` is null for a single row. */
void slice_fill(const task *in, const series *through, const side *across, const side *down,
                const series **cells);

#endif
