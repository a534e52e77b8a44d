/* Stopping on a signal without losing work. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <stdatomic.h>

constexpr int SIGNALLED = 128; /* plus the signal's number is the exit status */

/* The number of the signal that asked the run to stop, or 0. */
extern atomic_int stop_signal;

/* From here on, a signal sets stop_signal. A second one ends the process at once, and so does the
 * first if the work has not paused within moments. */
void interrupt_watch();

/* The work has paused, so let the save take the time that it needs. */
void interrupt_heeded();

/* Keeps the command that goes on. `unnamed_folder` is null if the arguments name the folder. */
void interrupt_compose(int argc, char **argv, const char *unnamed_folder);

/* Prints that command. */
void interrupt_explain();

#endif
