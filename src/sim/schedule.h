/* Hands out an experiment's jobs, and folds each group's back in order. */
#ifndef SIM_SCHEDULE_H
#define SIM_SCHEDULE_H

#include "sim/worker.h"
#include <pthread.h>

typedef struct {
    uint64_t issued, folded; /* pairs */
} group_progress;

/* Called for each series as it finishes, while it still has its weights. */
typedef bool series_keeper(void *context, const source *from, series *finished, hebb_error *error);

typedef struct {
    experiment *experiment;
    group_progress *progress;
    job *waiting; /* jobs cut short by a shift's end, and finished ones ahead of their turn */
    size_t next_group;
    size_t workers; /* on all ranks */
    series **best;  /* so far, for each rule */
    series_keeper *keeper;
    void *keeper_context;
    bool failed;
    hebb_error failure; /* the first */
    pthread_mutex_t lock;
} schedule;

/* Free it either way. */
bool schedule_init(schedule *self, experiment *of, hebb_error *error);
void schedule_free(schedule *self);

job_supply schedule_supply(schedule *self);

/* These are for use between shifts. */
bool schedule_finished(const schedule *self);
double schedule_share_done(const schedule *self);

#endif
