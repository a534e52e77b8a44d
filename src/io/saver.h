/* Saves a run's state now and then, without making the run wait for the disk. */
#ifndef IO_SAVER_H
#define IO_SAVER_H

#include "io/folder.h"
#include "sim/schedule.h"

/* Start from {folder, schedule, fingerprint, .last_save = seconds_now()}. */
typedef struct {
    const results_folder *folder;
    schedule *work;
    uint64_t fingerprint;
    double last_save, last_cost; /* in seconds */

    FILE *draft; /* on its way to the disk, in `flusher` */
    pthread_t flusher;
    int flush_errno;
} saver;

/* Loads the saved state, if there is one. */
bool saver_load(saver *self, hebb_error *error);

/* Whether enough time has passed for a save to cost only a small share of it. */
bool saver_is_due(const saver *self);

bool saver_save(saver *self, hebb_error *error);

/* Waits until the last save is on the disk. Call it before the saver or the folder goes. */
bool saver_wait(saver *self, hebb_error *error);

#endif
