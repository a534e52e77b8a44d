/* The results as a person reads them on a terminal. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "sim/experiment.h"

/* The table, and what it means, on standard output. */
void print_results(const experiment *results);

/* On standard error: series that diverged or lost to the baseline, and undetermined weights. */
void print_troubles(const experiment *results);

/* On standard output: stored, damaged and recalled patterns, if there are any and they are small.
 */
void print_recall(const experiment *results);

#endif
