/* One way to run things in parallel, at every level: jobs, trials, panels and tiles. */
#ifndef CORE_TEAM_H
#define CORE_TEAM_H

#include <stddef.h>

typedef void team_task(void *context, size_t index, void *scratch);

/* Calls `task` for each index below `count`, in any order, with aligned scratch of its own.
 * The outermost loop starts the threads. Loops inside it borrow the threads that have run out of
 * work, and cost next to nothing when there are none. Tasks treat denormal numbers as zero.
 * Returns false if this loop, or one inside it, could not get its scratch. */
bool team_for(size_t count, size_t scratch_bytes, team_task *task, void *context);

/* Whether a loop started here and now would get help. */
bool team_has_idle();

size_t team_size();

/* Also holds OpenBLAS to one thread a call, so call it before any product. */
void team_set_size(size_t threads);

#endif
