/* The table of one task: series that learn the same kind of values and are judged alike. */
#ifndef CLI_RESULTS_TABLE_H
#define CLI_RESULTS_TABLE_H

#include "sim/experiment.h"

bool same_task(const series *a, const series *b);

/* `first` is the task's first series. A long sweep shows only the best series of each rule. */
void print_task(const experiment *results, const series *first);

#endif
