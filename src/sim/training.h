/* Runs a job. */
#ifndef SIM_TRAINING_H
#define SIM_TRAINING_H

#include "sim/job.h"

/* Takes the job through one round: a few chunks of samples, and the checkpoint if one ends them. */
bool job_advance(job *self, hebb_error *error);

#endif
