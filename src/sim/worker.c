/* A worker's loop. */
#include "sim/worker.h"

#include "sim/training.h"
#include <time.h>

static const struct timespec SHORT_WAIT = {.tv_nsec = 100000};

double seconds_now()
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool is_over(const shift *self)
{
    return *self->stop || seconds_now() >= self->deadline;
}

static void run_job(const shift *self, job *taken)
{
    hebb_error error;
    bool ok;
    do
        ok = job_advance(taken, &error);
    while (ok && !taken->place->finished && !is_over(self));
    self->supply.give_back(self->supply.context, taken, ok ? nullptr : &error);
}

void work_shift(void *context, size_t, void *)
{
    const shift *self = context;
    while (!is_over(self)) {
        job *taken;
        offer answer = self->supply.take(self->supply.context, &taken);
        if (answer == JOB_NONE)
            return;
        if (answer == JOB_GIVEN)
            run_job(self, taken);
        else
            nanosleep(&SHORT_WAIT, nullptr);
    }
}
