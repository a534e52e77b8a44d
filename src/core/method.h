/* The ways in which the engine presents samples to a rule. A learner has one, chosen from the
 * rule's form and the sizes alone. */
#ifndef CORE_METHOD_H
#define CORE_METHOD_H

#include "core/learner.h"
#include "core/matrix.h"

/* A batch, and the work on it that all panels share. */
typedef struct {
    hebb_batch batch;
    double *rates, *norms2;   /* for each sample */
    double *gram;             /* for each sample, `gram_width` products with those in its block */
    uint64_t *words, *across; /* if `packed`: g(x) as bits, and those packed across as well */
    bool packed;
} staged_batch;

struct method {
    size_t panel_units;
    size_t panel_grain; /* if not 0, panels are made even, in multiples of this */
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

/* Reads ahead of sample `t`. Another core may have written all this, in pieces too short for the
 * processor to foresee. */
INLINED void prefetch_sample(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                             size_t t, size_t gram_width, size_t width)
{
    constexpr size_t SAMPLES_AHEAD = 12;
    t += SAMPLES_AHEAD;
    if (t >= staged->batch.count)
        return;
    __builtin_prefetch(staged->rates + t);
    __builtin_prefetch(staged->norms2 + t);
    for (size_t k = 0; k < gram_width; k += HEBB_LANES)
        __builtin_prefetch(staged->gram + t * gram_width + k);
    if (!staged->batch.targets)
        return;
    const double *targets = staged->batch.targets + t * by->outputs + panel->first;
    for (size_t i = 0; i < width; i += HEBB_LANES)
        __builtin_prefetch(targets + i);
    __builtin_prefetch(targets + panel->units - 1); /* they may start in the middle of a line */
}

/* What the questions about a batch have in common. A copy in a loop stays in registers, whereas the
 * originals would be read again after each call of the rule. */
typedef struct {
    void (*gain)(const hebb_step *step, double *gain, double *keep);
    const double *targets, *rates, *norms2;
    size_t target_step;
    hebb_step *step;
} questions;

static inline questions questions_on(const learner *by, const staged_batch *staged,
                                     const hebb_panel *panel, hebb_step *step)
{
    const double *targets = staged->batch.targets;
    *step = (hebb_step){
        .units = panel->units, .state = panel->state, .parameters = by->setup.parameters};
    return (questions){by->rule->gain, targets ? targets + panel->first : nullptr,
                       staged->rates,  staged->norms2,
                       by->outputs,    step};
}

/* Asks the rule about sample `t`. `keep` must hold ones. */
INLINED void ask_gain(questions ask, size_t t, const double *net, double *gain, double *keep)
{
    ask.step->net = net;
    if (ask.targets)
        ask.step->target = ask.targets + t * ask.target_step;
    ask.step->rate = ask.rates[t];
    ask.step->norm2 = ask.norms2[t];
    ask.gain(ask.step, gain, keep);
}

#endif
