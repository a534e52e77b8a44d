/* An experiment run inside the test's own process, a round at a time. */
#ifndef SUPPORT_PLANNED_H
#define SUPPORT_PLANNED_H

#include "cli/configure.h"
#include "sim/schedule.h"
#include "sim/training.h"

typedef struct {
    settings *settings;
    experiment experiment;
    schedule schedule;
} planned;

/* Two groups, five trials, and a series that diverges. Free it either way. */
static inline bool planned_init(planned *self, hebb_error *error)
{
    static const char *assignments[] = {
        "grid.input=2x2",
        "grid.output=2x1",
        "run.samples=1100",
        "run.trials=5",
        "run.checkpoints=3",
        "run.plugins=delta,modified_hebb",
        "sweep.delta.rate=0.01,0.1,9",
    };
    options typed = {.assignments = assignments,
                     .assignment_count = sizeof assignments / sizeof *assignments};
    *self = (planned){.settings = settings_load(&typed, true, error)};
    return self->settings && experiment_plan(&self->experiment, self->settings, error) &&
           schedule_init(&self->schedule, &self->experiment, error);
}

static inline void planned_free(planned *self)
{
    schedule_free(&self->schedule);
    experiment_free(&self->experiment);
    if (self->settings)
        settings_free(self->settings);
}

/* Takes up to three jobs, and runs the later ones further, so that pairs finish out of order. */
static inline bool planned_step(planned *self, hebb_error *error)
{
    job_supply supply = schedule_supply(&self->schedule);
    job *taken[3];
    size_t count = 0;
    while (count < 3 && supply.take(supply.context, &taken[count]) == JOB_GIVEN)
        count++;
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        for (size_t round = 0; ok && round <= 2 * i && !taken[i]->place->finished; round++)
            ok = job_advance(taken[i], error);
        supply.give_back(supply.context, taken[i], ok ? nullptr : error);
    }
    return ok;
}

#endif
