/* What every thread does, on any rank: take a job, run it, give it back. */
#ifndef SIM_WORKER_H
#define SIM_WORKER_H

#include "sim/job.h"
#include <stdatomic.h>

typedef enum {
    JOB_GIVEN,
    JOB_LATER, /* an earlier pair must come back first */
    JOB_NONE,
} offer;

/* Where jobs come from: the schedule itself, or another rank. Many threads call it at once. */
typedef struct {
    offer (*take)(void *context, job **taken);
    /* Finished or not. If `failure` is not null, the job is lost. */
    void (*give_back)(void *context, job *returned, const hebb_error *failure);
    void *context;
} job_supply;

/* Work comes in shifts. Between them all is still, so progress can be shown and saved. */
typedef struct {
    job_supply supply;
    double deadline;        /* on the clock of seconds_now */
    const atomic_int *stop; /* ends the shift early when not 0 */
} shift;

double seconds_now();

/* A team_task whose context is a shift. */
void work_shift(void *context, size_t index, void *scratch);

#endif
