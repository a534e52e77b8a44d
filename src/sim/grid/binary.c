/* What is true of binary samples on the grid. Points fall in the input grid, and a cell of either
 * grid is on if it holds one. The optimum is the chance that an input cell which is on puts a point
 * in an output cell. It equals their overlap only if such a cell holds just one point. */
#include "sim/grid/grid.h"

/* The chance that some point falls in an area, when the points fall independently. */
static double chance_hit(const grid_config *config, double area)
{
    if (config->points == POISSON)
        return -expm1(area * log1p(-config->occupancy));
    double share = fmin(area / (double)grid_cells(config->geometry.input), 1);
    return -expm1(config->points * log1p(-share));
}

double binary_occupancy(const grid_config *config)
{
    return config->points > 0 ? chance_hit(config, 1) : config->occupancy;
}

static double target_occupancy(const grid *self)
{
    const overlaps *shared = &self->overlaps;
    size_t outputs = self->base.base.facts.outputs;
    double sum = 0;
    for (size_t i = 0; i < outputs; i++) {
        double covered = 0, on = 0;
        for (size_t k = shared->starts[i]; k < shared->starts[i + 1]; k++) {
            covered += shared->areas[k];
            on += (1 - on) * self->config.occupancy * shared->areas[k];
        }
        sum += self->config.points == ONE_PER_CELL ? on : chance_hit(&self->config, covered);
    }
    return sum / (double)outputs;
}

static double mean_product(const grid_config *config, double on)
{
    double both_on = config->points > 0 ? 2 * on - chance_hit(config, 2) : on * on;
    return config->input_off == 0 ? both_on : 1 - 4 * (on - both_on);
}

static void turn_areas_into_optimum(grid *self)
{
    overlaps *shared = &self->overlaps;
    double whole_cell = chance_hit(&self->config, 1);
    for (size_t k = 0; k < shared->starts[self->base.base.facts.outputs]; k++)
        shared->areas[k] = chance_hit(&self->config, shared->areas[k]) / whole_cell;
}

bool binary_prepare(grid *self, hebb_error *error)
{
    const grid_config *config = &self->config;
    hebb_source *facts = &self->base.base.facts;
    bool counted = config->points > 0;
    double on = binary_occupancy(config), n = (double)facts->inputs;
    facts->input = binary_range(config->input_off, on);
    facts->target = binary_range(config->target_off, target_occupancy(self));
    facts->max_norm2 = counted && config->input_off == 0 ? fmin(config->points, n) : n;
    facts->independent = !counted;
    facts->kurtosis = NAN;
    facts->noise = NAN; /* targets are random given the inputs, but not by anything added */
    self->mean_product = mean_product(config, on);
    set_nibbles(self, config->input_off, 1);

    if (!landing_init(&self->landing, &self->overlaps, facts->inputs, facts->outputs, error))
        return false;
    if (config->points != ONE_PER_CELL)
        turn_areas_into_optimum(self);
    return true;
}
