/* The Hebb rule for binary samples, modified so that it finds the weights of a noisy OR:
 *
 *   w_ij = the mean of  t_i (x_j - p) / (2 p (1 - p) u_ij),   u_ij = prod_{k != j} (1 - w_ik x_k)
 *
 * Here t is -1 or +1, x is 0 or 1 with occupancy p, and u is the chance that no other input turns
 * the output on. At p = 1/2 this is the rule in section 3 of van Dam, Kroese and Groen, "Optimising
 * Local Hebbian Learning: use the delta-rule". The three ways to get u are in modified_hebb/. */
#include "modified_hebb/current.h"
#include "modified_hebb/known.h"
#include "modified_hebb/mean.h"
#include "optimum.h"

enum {
    MEAN,
    KNOWN,
    CURRENT
};

static const hebb_parameter parameters[] = {
    [U] = {.name = "u",
           .kind = HEBB_CHOICE,
           .preset = "mean",
           .words = "mean, known, current",
           .help = "take u from counts, from the optimum as the paper does, or from the weights"},
    [FLOOR] = {.name = "floor",
               .preset = "0.1",
               .low = 1e-12,
               .high = 1,
               .help = "the least u, when u = current"},
    {},
};

static const method methods[] = {
    [MEAN] = {mean_memory, mean_digest, mean_update, mean_read},
    [KNOWN] = {known_memory, pack_batch, known_update, known_read},
    [CURRENT] = {current_memory, current_digest, current_update, current_read},
};

static const method *chosen(const hebb_setup *setup)
{
    return &methods[(size_t)setup->parameters[U]];
}

static hebb_memory memory(const hebb_setup *setup)
{
    return chosen(setup)->memory(setup->source);
}

static void digest(const hebb_batch *batch)
{
    chosen(batch->setup)->digest(batch);
}

static void update(const hebb_batch *batch, const hebb_panel *panel)
{
    chosen(batch->setup)->update(batch, panel);
}

static size_t read_weights(const hebb_reading *reading)
{
    return chosen(reading->setup)->read(reading);
}

static void adjust(const double *values, hebb_traits *traits)
{
    if ((int)values[U] == CURRENT)
        return;
    traits->any_order = true;
    traits->unused = 1U << FLOOR;
}

static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    if ((int)setup->parameters[U] != KNOWN)
        return nullptr;
    if (!source->optimum)
        return "u = known needs the optimum, which only [grid] knows; set modified_hebb.u = mean";
    if (source->input.occupancy <= 0 || source->input.occupancy >= 1)
        return "u = known needs inputs that are sometimes on and sometimes off";
    return nullptr;
}

/* The mean of 1 / (1 - w x)^2. */
static double inflation(double w, double p)
{
    return 1 - p + p / ((1 - w) * (1 - w));
}

/* With known u there is no bias. A sure input makes the number of samples random, and has no
 * closed form. */
static bool expect(const hebb_setup *setup, size_t count, const uint64_t *samples,
                   hebb_theory *theory)
{
    const hebb_source *source = setup->source;
    if ((int)setup->parameters[U] != KNOWN || !is_noisy_or(source) ||
        known_unit_state(source) > SOLE_SAMPLES)
        return false;
    const size_t *starts = source->optimum->starts;
    const double *w = source->optimum->values;
    double p = source->input.occupancy, squares = 0;
    for (size_t i = 0; i < source->outputs; i++) {
        double product = 1, shares = (double)(source->inputs - (starts[i + 1] - starts[i]));
        for (size_t k = starts[i]; k < starts[i + 1]; k++) {
            product *= inflation(w[k], p);
            shares += 1 / inflation(w[k], p);
        }
        squares += product * shares / (4 * p * (1 - p));
    }
    theory_of_mean((hebb_theory){0, squares - optimum_norm2(source)}, count, samples, theory);
    return true;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "modified_hebb",
    .summary = "Hebb for binary samples, corrected for the other inputs that turn an output on",
    .formula = "w_ij = mean of t_i x_j / u_ij, with u_ij = prod_{k != j} (1 - w_ik x_k)",
    .citation = "van Dam, Kröse and Groen, Optimising Local Hebbian Learning, section 3",
    .parameters = parameters,
    .traits = {.activation = HEBB_NOISY_OR,
               .inputs = HEBB_BINARY,
               .targets = HEBB_BINARY,
               .start = HEBB_START_UNUSED,
               .no_rate = true,
               .one_pass = true},
    .update = update,
    .digest = digest,
    .read = read_weights,
    .adjust = adjust,
    .prepare = prepare,
    .memory = memory,
    .theory = expect,
};
