/* Recursive least squares, from P = I / ridge and with forgetting factor f:
 *     P <- (P - P x x'P / (f + x'P x)) / f,   then   W += (t - y) (P x)'.
 * Plackett (1950), Some theorems in least squares.
 *
 * There are two exact ways to the weights, both in rls/. Sums are the faster, and the recursion
 * is safe for any inputs. */
#include "rates.h"
#include "rls/handover.h"

static bool uses_sums(const hebb_setup *setup, const double *state)
{
    return sums_suit(setup) &&
           !(may_hand_over(setup->source) && state[handover_mark(setup->source)] != 0);
}

static void update(const hebb_batch *batch, const hebb_panel *panel)
{
    if (!uses_sums(batch->setup, panel->state)) {
        recursion_update(batch, panel);
        return;
    }
    sums_update(batch, panel);
    test_if_due(batch, panel);
}

static size_t read_weights(const hebb_reading *reading)
{
    if (uses_sums(reading->setup, reading->unit_state) && reading->seen > 0)
        sums_read(*reading);
    return 0;
}

static hebb_memory memory(const hebb_setup *setup)
{
    if (!sums_suit(setup))
        return recursion_memory(setup->source->inputs, setup->source->outputs);
    return may_hand_over(setup->source) ? handover_memory(setup) : sums_memory(setup);
}

/* The ridge should be slight beside the weakest input. It may be a little larger, if that allows
 * the sums, and with forgetting it must be large enough for the recursion. */
static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    if (!isnan(setup->parameters[RIDGE]))
        return nullptr;
    double weakest = nonzero(source->mean_norm2);
    for (size_t j = 0; j < source->inputs; j++)
        if (source->mean_square[j] > 0)
            weakest = fmin(weakest, source->mean_square[j]);
    double ridge = 1e-6 * weakest;
    if (setup->parameters[FORGETTING] < 1)
        ridge = fmax(ridge, ridge_for_recursion(source));
    if (ridge_for_sums(setup) < 1e-4 * weakest)
        ridge = fmax(ridge, ridge_for_sums(setup));
    setup->parameters[RIDGE] = ridge;
    if (100 * ridge > weakest * run_length(source))
        return "the inputs differ so much in size that no ridge suits them all while forgetting; "
               "set data.scale = standard";
    return nullptr;
}

static const hebb_parameter parameters[] = {
    [FORGETTING] = {"forgetting", HEBB_NUMBER, "1", .low = 0, .high = 1, .above = true,
                    .help = "how much of its weight each earlier sample keeps at every step"},
    [RIDGE] = {"ridge", HEBB_NUMBER, "auto", .low = 0, .high = INFINITY, .above = true,
               .below = true,
               .help = "the pull towards the starting weights, in the inputs' unit squared"},
    {},
};

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "rls",
    .summary = "Recursive least squares: the best fit so far, after every sample",
    .formula = "P <- (P - P x x'P / (forgetting + x'P x)) / forgetting;  W += (t - y) (P x)'",
    .citation = "Plackett (1950), Some theorems in least squares, Biometrika 37",
    .parameters = parameters,
    .traits = {.no_rate = true, .one_pass = true, .coupled = true},
    .update = update,
    .digest = sums_digest,
    .read = read_weights,
    .prepare = prepare,
    .memory = memory,
};
