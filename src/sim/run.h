/* The [run] section, as it stands for one series. */
#ifndef SIM_RUN_H
#define SIM_RUN_H

#include "core/stream.h"
#include "sim/settings.h"

extern const section run_section;

typedef enum {
    SAVE_BEST,
    SAVE_ALL,
    SAVE_NONE,
} saving;

/* Series share samples when these, and their sources, are equal byte for byte. */
typedef struct {
    const gsl_rng_type *rng;
    uint64_t seed;
    uint64_t samples;
    size_t trials;
    size_t checkpoints; /* at most `samples` */
    bool linear_spacing;
} run_plan;

/* Fills plan->checkpoints ascending sample counts. The last is plan->samples. */
void run_checkpoints(const run_plan *plan, uint64_t *samples);

static inline stream run_stream(const run_plan *plan, uint64_t trial)
{
    return (stream){plan->rng, plan->seed, trial};
}

/* Reads run.seed and run.rng, for a source that fixes something at random for all trials. */
bool run_seeding(settings_view *view, stream *seeding, hebb_error *error);

typedef struct source source;

/* Chooses what is automatic, from the source and the rule. */
bool run_plan_read(settings_view *view, const source *from, const hebb_traits *traits,
                   run_plan *plan, hebb_error *error);

/* A source's facts, as a rule sees them in this run. */
static inline hebb_source run_facts(const run_plan *plan, hebb_source facts)
{
    facts.samples = plan->samples;
    facts.checkpoints = plan->checkpoints;
    return facts;
}

#endif
