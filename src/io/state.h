/* The saved state of an unfinished run: each group's progress, its series' sums, and the records
 * of the jobs that wait. It is raw memory with a checksum, for this kind of machine only. */
#ifndef IO_STATE_H
#define IO_STATE_H

#include "sim/schedule.h"
#include <stdio.h>

constexpr int STATE_FORMAT = 3;

/* All three are for use between shifts. */
size_t state_bytes(schedule *of);
void state_write(FILE *file, schedule *of, uint64_t fingerprint);

/* Into a schedule that has not begun. Refuses a file that is damaged, or from another run. */
bool state_read(FILE *file, schedule *into, uint64_t fingerprint, hebb_error *error);

#endif
