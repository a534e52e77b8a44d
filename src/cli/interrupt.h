/* Stopping on a signal without losing work. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <stdatomic.h>

/* The number of the signal that asked the run to stop, or 0. */
extern atomic_int stop_signal;

/* From here on, a signal sets stop_signal. A second one ends the process at once, and so does the
 * first if the work has not paused within moments. `folder` may be NULL on a rank that has none. */
void interrupt_watch(int argc, char **argv, const char *folder);

/* The work has paused, so let the save take the time that it needs. */
void interrupt_heeded(void);

/* Prints the command that goes on. */
void interrupt_explain(void);

#endif
