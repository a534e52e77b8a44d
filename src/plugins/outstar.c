/* The outstar rule:  w_ij += g (t_i - w_ij) x_j.  An active input's weights move to the targets.
 * Grossberg (1968), Some nonlinear networks capable of learning a spatial pattern of arbitrary
 * complexity.
 *
 * A sample keeps 1 - g x_j of column j, whatever the unit. So a batch is exactly
 * W <- W diag(kept) + T'H, where row s of H is g x times all that the later samples keep. */
#include "../loops.h"
#include "rates.h"
#include <limits.h>

constexpr size_t MOST_UNITS = 128; /* in a panel */

/* `kept` is followed by the rows of H, and those by the targets as bits. */
typedef struct {
    bool packed;
    alignas(64) double kept[];
} digest;

static uint64_t *target_bits(digest *of, size_t inputs)
{
    return (uint64_t *)(of->kept + inputs * (1 + HEBB_MAX_BATCH));
}

HEBB_VECTORISED static void outstar_digest(const hebb_batch *batch)
{
    const hebb_source *source = batch->setup->source;
    size_t n = source->inputs, m = source->outputs;
    digest *into = batch->digest;
    into->packed =
        source->target.binary && m >= HEBB_LEAST_PACKED &&
        batch->host->pack(target_bits(into, n), hebb_view(batch->targets, batch->count, m, m), 0);
    double *kept = into->kept;
    for (size_t j = 0; j < n; j++)
        kept[j] = 1;
    for (size_t s = batch->count; s-- > 0;) {
        const double *x = batch->inputs + s * n;
        double *lasting = kept + (s + 1) * n, rate = batch->rates[s];
#pragma omp simd
        for (size_t j = 0; j < n; j++) {
            lasting[j] = rate * x[j] * kept[j];
            kept[j] -= lasting[j];
        }
    }
}

HEBB_VECTORISED static void outstar_update(const hebb_batch *batch, const hebb_panel *panel)
{
    size_t n = batch->setup->source->inputs, m = batch->setup->source->outputs;
    digest *from = batch->digest;
    const double *kept = from->kept;
    for (size_t i = 0; i < panel->units; i++) {
        double *row = panel->weights + i * panel->stride;
#pragma omp simd
        for (size_t j = 0; j < n; j++)
            row[j] *= kept[j];
    }
    hebb_matrix targets = hebb_view(batch->targets + panel->first, batch->count, panel->units, m);
    hebb_packed bits = {target_bits(from, n) + panel->first, panel->units, m, 0};
    hebb_matrix lasting = hebb_view(kept + n, batch->count, n, n);
    if (from->packed)
        batch->host->add_packed(panel->weights, panel->stride, bits, lasting);
    else
        batch->host->multiply(panel->weights, panel->stride, 1, 1, hebb_transposed(targets),
                              lasting);
}

/* The first step copies the targets, and later ones make nearly a running mean for the input that
 * is least often on. One that is hardly ever on must not keep the steps large for all the rest. */
static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    if (isnan(setup->rate) && source->input.least < 0)
        return "a negative input drives its weights away from the targets, so no rate is safe; "
               "use inputs of 0 or more, as data.threshold makes, or set outstar.rate yourself";
    double most = source->input.most > 0 && isfinite(source->input.most)
                      ? source->input.most
                      : sqrt(nonzero(source->max_norm2));
    double usual = nonzero(source->input.mean_square), rarest = usual;
    for (size_t j = 0; j < source->inputs; j++)
        if (source->mean_square[j] > 0)
            rarest = fmin(rarest, source->mean_square[j]);
    suggest(&setup->rate, 1 / most);
    suggest(&setup->anneal, fmax(2 * most * most / usual, fmin(2 * most * most / rarest, 300)));
    return nullptr;
}

static double stable_rate(const hebb_setup *setup)
{
    const hebb_range *input = &setup->source->input;
    return input->binary && input->least == 0 && input->most > 0 ? 2 / input->most : NAN;
}

static hebb_memory memory(const hebb_setup *setup)
{
    size_t row = sizeof(double) * setup->source->inputs;
    size_t m = setup->source->outputs, bits = m * HEBB_MAX_BATCH / CHAR_BIT;
    size_t panels = pieces(m, MOST_UNITS); /* of even size */
    return (hebb_memory){.digest = sizeof(digest) + row * (1 + HEBB_MAX_BATCH) + bits,
                         .panel_units = pieces(m, panels)};
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "outstar",
    .summary = "Each input learns the mean target that comes with it",
    .formula = "w_ij += g (t_i - w_ij) x_j",
    .citation = "Grossberg (1968), Some nonlinear networks capable of learning a spatial pattern "
                "of arbitrary complexity, PNAS 59",
    .traits = {.inputs = HEBB_ZERO_ONE, .targets = HEBB_ZERO_ONE},
    .update = outstar_update,
    .digest = outstar_digest,
    .prepare = prepare,
    .memory = memory,
    .stable_rate = stable_rate,
};
