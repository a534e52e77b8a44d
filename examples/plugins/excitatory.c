/* A rule of the second form: the delta rule for weights that may not be negative.
 *
 *   w_ij <- max(0, w_ij + g (t_i - y_i) x_j)
 *
 * Each weight is clipped by itself, so no `gain` and `keep` can express the rule. On the grid,
 * where no true weight is negative, that trades some bias for less variance.
 *
 * Try:  hebbsim --plugin=./excitatory.c,delta --set excitatory.rate=0.004 --set delta.rate=0.004 \
 *               --set run.samples=1000 */
#include <hebbsim/rule.h>

HEBB_VECTORISED static void learn(const hebb_batch *batch, const hebb_panel *panel)
{
    size_t inputs = batch->setup->source->inputs, outputs = batch->setup->source->outputs;
    for (size_t s = 0; s < batch->count; s++) {
        const double *x = batch->inputs + s * inputs;
        const double *t = batch->targets + s * outputs + panel->first;
        for (size_t i = 0; i < panel->units; i++) {
            double *w = panel->weights + i * panel->stride;
            double y = 0;
            for (size_t j = 0; j < inputs; j++)
                y += w[j] * x[j];
            double step = batch->rates[s] * (t[i] - y);
            for (size_t j = 0; j < inputs; j++) {
                double moved = w[j] + step * x[j];
                w[j] = moved < 0 ? 0 : moved;
            }
        }
    }
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "excitatory",
    .summary = "The delta rule, with no weight below zero",
    .formula = "w_ij <- max(0, w_ij + g (t_i - y_i) x_j)",
    .update = learn,
};
