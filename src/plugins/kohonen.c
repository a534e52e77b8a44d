/* The Kohonen rule: the row nearest to x moves,  w += g (x - w).  The first row wins a tie.
 * Kohonen (1982), Self-organized formation of topologically correct feature maps; here with no
 * neighbours, as in Hagan, Demuth and Beale's competitive layer. */
#include "kohonen/direct.h"
#include "kohonen/products.h"
#include "rates.h"

/* Points in a plane or in space are the usual inputs, and get loops of their own. */
HEBB_VECTORISED static void kohonen_update(const hebb_batch *batch, const hebb_panel *panel)
{
    size_t n = batch->setup->source->inputs, m = panel->units;
    if (n == 2)
        present_directly(batch, (layer){.n = 2, m, panel->stride, panel->weights});
    else if (n == 3)
        present_directly(batch, (layer){.n = 3, m, panel->stride, panel->weights});
    else if (suits_direct(n, m))
        present_directly(batch, (layer){.n = n, m, panel->stride, panel->weights});
    else
        present_in_blocks(batch,
                          (layer){n, m, panel->stride, panel->weights, .halves = batch->scratch});
}

/* A row wins about one sample in m, and ends as a mean of its own, weighted to the later ones. */
static const char *prepare(hebb_setup *setup)
{
    suggest(&setup->rate, 0.5);
    suggest(&setup->anneal, 10 * (double)setup->source->outputs);
    return nullptr;
}

static double stable_rate(const hebb_setup *)
{
    return 2;
}

static hebb_memory memory(const hebb_setup *setup)
{
    size_t m = setup->source->outputs, block = block_size(m);
    return (hebb_memory){.scratch = sizeof(double) * (m + block * (m + block))};
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "kohonen",
    .summary = "Competitive learning: the rows spread over the clusters of the inputs",
    .formula = "w += g (x - w), for the row w nearest to x",
    .citation = "Kohonen (1982), Self-organized formation of topologically correct feature maps, "
                "Biological Cybernetics 43",
    .traits = {.targets = HEBB_NONE,
               .start = HEBB_START_SAMPLES,
               .goal = HEBB_GOAL_CLUSTERS,
               .coupled = true},
    .update = kohonen_update,
    .prepare = prepare,
    .memory = memory,
    .stable_rate = stable_rate,
};
