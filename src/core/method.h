/* The ways in which the engine presents samples to a rule. A learner has one, chosen from the
 * rule's form and the sizes alone. */
#ifndef CORE_METHOD_H
#define CORE_METHOD_H

#include "core/learner.h"

/* A batch, and the work on it that all panels share. */
typedef struct {
    hebb_batch batch;
    double *rates, *norms2; /* for each sample */
    double *gram;           /* for each sample, `gram_width` products with those in its block */
    uint64_t *words;        /* g(x) as bits, if `packed` */
    bool packed;
} staged_batch;

struct method {
    size_t panel_units;
    bool by_input;
    size_t gram_width;
    size_t scratch_bytes;
    void (*stage)(const learner *by, staged_batch *staged); /* optional */
    void (*train)(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                  void *scratch);
};

/* For rules of the first form: the plain loop for networks with few inputs or few units, and matrix
 * products for the rest. The last is for rules that ignore the net input. */
extern const method few_inputs_method, few_units_method, block_method, summing_method;

/* g(x) for each sample of a batch. */
static inline const double *transformed_inputs(const learner *by, const staged_batch *staged)
{
    return by->rule->digest ? staged->batch.digest : staged->batch.inputs;
}

/* Asks the rule about sample `t`. `keep` must hold ones. */
static inline void ask_gain(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                            size_t t, const double *net, double *gain, double *keep)
{
    const double *targets = staged->batch.targets;
    hebb_step step = {
        .units = panel->units,
        .net = net,
        .target = targets ? targets + t * by->outputs + panel->first : NULL,
        .state = panel->state,
        .rate = staged->rates[t],
        .norm2 = staged->norms2[t],
        .parameters = by->setup.parameters,
    };
    by->rule->gain(&step, gain, keep);
}

#endif
