/* Series that train on the same samples, which are then drawn once for them all. */
#ifndef SIM_GROUP_H
#define SIM_GROUP_H

#include "sim/experiment.h"
#include "sim/source_pool.h"

constexpr size_t MAX_MEMBERS = 16;

/* What it takes to train a series. */
struct recipe {
    series *series;
    pooled_source *source;
    rule_values values;
    const double *initial_weights; /* or null */
    size_t network_bytes;
    metric_set offered[MAX_MEASURES]; /* by each of the source's measures */
    double options[MAX_MEASURES];
};

struct group_plan {
    const recipe *members[MAX_MEMBERS];
    size_t count;
    unsigned measures; /* bit k is set if any member uses the source's measure k */
    double options[MAX_MEASURES];
};

static inline const run_plan *group_run(const group_plan *group)
{
    return &group->members[0]->series->plan;
}

/* Trials run in pairs, which give bias and variance with no memory across jobs. */
static inline size_t group_pairs(const group_plan *group)
{
    return (group_run(group)->trials + 1) / 2;
}

/* Sorts the experiment's recipes into its groups. No number depends on how they fall. */
bool form_groups(experiment *self, hebb_error *error);

#endif
