/* The families of figures, one file each. A family adds whatever figures suit the task, or none. */
#ifndef REPORT_FAMILIES_H
#define REPORT_FAMILIES_H

#include "report/figure.h"
#include "report/task.h"

bool add_curves(album *into, const task tasks[TASK_KINDS]);
bool add_error_parts(album *into, const task *of);
bool add_sweep_lines(album *into, const task *of);
bool add_sweep_maps(album *into, const task *of);

/* A rule's best series, which has weights, with its source open. */
typedef struct {
    const series *of;
    const source *from;
    const char *label;
    unsigned colour;
} subject;

bool add_weights(album *into, const subject *best);
bool add_recall(album *into, const subject *best);      /* of patterns */
bool add_predictions(album *into, const subject *best); /* of data */
bool add_grids(album *into, const subject *any);        /* of a grid; it needs no weights */

#endif
