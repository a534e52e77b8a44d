/* Holds a rule, as the engine runs it, to a plain loop that takes one sample at a time. */
#ifndef SUPPORT_ONLINE_H
#define SUPPORT_ONLINE_H

#include "harness.h"

/* One sample, as a plain loop sees it. */
typedef struct {
    size_t inputs, outputs, seen;
    const double *x, *t;
    const double *y; /* W x, before this sample's update */
    double rate;     /* annealed */
    double *weights; /* outputs by inputs, to change in place */
    double *state;   /* max(inputs, outputs) squared numbers, which start as 0 */
} online_step;

typedef struct {
    const char *rule;
    const char *settings[4]; /* besides the two below, as in "tau=20"; up to a null */
    double rate, anneal;     /* 0 for a rule without a rate, and for no annealing */
    void (*step)(const online_step *at);
    bool binary_inputs, binary_targets; /* 0 or 1, in place of numbers from -1 to 1 */
    bool zero_start;                    /* in place of small positive weights */
    double tolerance;                   /* 1e-10 if left 0 */
} online_case;

/* Compares the weights on these samples. `start` is outputs by inputs, or null for zeros. */
void check_online(const online_case *test, const hebb_samples *samples, const double *start);

/* The same on random samples, in sizes that leave every panel, block and batch a remainder. */
void check_online_on_awkward_sizes(const online_case *test);

/* The engine's weights, which last until the test ends. It takes the samples in uneven pieces.
 * `settings` is null or ends with null, and a null `start` leaves the rule's own. */
double *engine_weights(const char *rule, const char *const *settings, const hebb_samples *samples,
                       const double *start);

#endif
