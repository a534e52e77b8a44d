/* A rule of the second form: Hebbian learning with soft bounds, for binary samples.
 *
 *   w_ij += g t_i (x_j (1 - w_ij) - depression (1 - x_j) w_ij)
 *
 * While unit i is on, weights from inputs that are on move towards 1, and the others towards 0.
 * Each weight shrinks by a factor of its own, so no single `keep` can express the rule.
 *
 * Try:  hebbsim --plugin=./soft_bounds.c,modified_hebb */
#include <hebbsim/rule.h>

enum {
    DEPRESSION
};

static const hebb_parameter parameters[] = {
    [DEPRESSION] = {.name = "depression",
                    .preset = "1",
                    .high = 1,
                    .help = "the strength of weakening, as a share of that of strengthening"},
    {0},
};

HEBB_VECTORISED static void learn(const hebb_batch *batch, const hebb_panel *panel)
{
    size_t inputs = batch->setup->source->inputs, outputs = batch->setup->source->outputs;
    double depression = batch->setup->parameters[DEPRESSION];
    for (size_t s = 0; s < batch->count; s++) {
        const double *x = batch->inputs + s * inputs;
        const double *t = batch->targets + s * outputs + panel->first;
        for (size_t i = 0; i < panel->units; i++) {
            double *w = panel->weights + i * panel->stride;
            double step = batch->rates[s] * t[i];
            for (size_t j = 0; j < inputs; j++)
                w[j] += step * (x[j] * (1 - w[j]) - depression * (1 - x[j]) * w[j]);
        }
    }
}

static const char *prepare(hebb_setup *setup)
{
    if (isnan(setup->rate))
        setup->rate = 0.1;
    return setup->rate <= 1 ? NULL : "a rate above 1 would carry weights past their bounds";
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "soft_bounds",
    .summary = "Hebbian learning whose weights stay between 0 and 1",
    .formula = "w_ij += g t_i (x_j (1 - w_ij) - depression (1 - x_j) w_ij)",
    .parameters = parameters,
    .traits = {.inputs = HEBB_BINARY, .targets = HEBB_BINARY},
    .update = learn,
    .prepare = prepare,
};
