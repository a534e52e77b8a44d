/* The grid source: van Dam, Kroese and Groen's two grids, one rotated and shifted over the other.
 * The network is to learn how their cells overlap. */
#include "sim/grid/grid.h"

#include "core/matrix.h"
#include "core/memory.h"
#include <stdio.h>
#include <stdlib.h>

/* A binary grid is tested on continuous inputs, which a second grid draws from the same tables. */
typedef struct {
    grid own, continuous;
} grid_pair;

static bool check_memory(const grid_config *config, hebb_error *error)
{
    const grid_geometry *grids = &config->geometry;
    double inputs = (double)grid_cells(grids->input), outputs = (double)grid_cells(grids->output);
    double tables = (double)overlaps_most(grids) * 2 * (sizeof(double) + sizeof(uint32_t)) +
                    (config->binary ? inputs * LANDING_BINS : 0);
    char what[128];
    snprintf(what, sizeof what, "a network from grid.input %zux%zu to grid.output %zux%zu",
             grids->input.columns, grids->input.rows, grids->output.columns, grids->output.rows);
    return memory_check(inputs * outputs * sizeof(double) + tables, what, error);
}

static void grid_close(source *from)
{
    grid *self = (grid *)from;
    overlaps_free(&self->overlaps);
    landing_free(&self->landing);
    free(self->mean_square);
    free(self);
}

/* The facts that follow from the others. */
static void complete_facts(grid *self)
{
    source *base = &self->base.base;
    hebb_source *facts = &base->facts;
    double n = (double)facts->inputs, square = facts->input.mean_square;
    for (size_t j = 0; j < facts->inputs; j++)
        self->mean_square[j] = square;
    facts->mean_square = self->mean_square;
    facts->mean_norm2 = n * square;
    double along_ones = square + (n - 1) * self->mean_product;
    double across_ones = n > 1 ? square - self->mean_product : along_ones;
    facts->top_eigenvalue = fmax(along_ones, across_ones);
    facts->least_eigenvalue = fmax(fmin(along_ones, across_ones), 0);

    const overlaps *shared = &self->overlaps;
    self->optimum = (hebb_sparse){shared->starts, shared->columns, shared->areas};
    facts->optimum = &self->optimum;
    base->baseline = dot(shared->areas, shared->areas, shared->starts[facts->outputs]);
}

static bool prepare(grid_pair *pair, hebb_error *error)
{
    grid *self = &pair->own;
    self->mean_square = reserve(self->base.base.facts.inputs, sizeof(double), error);
    if (!self->mean_square || !overlaps_find(&self->overlaps, &self->config.geometry, error))
        return false;
    if (self->overlaps.starts[self->base.base.facts.outputs] == 0)
        return REFUSE(error, "[grid]: the grids touch but do not overlap; use a smaller shift");
    if (self->config.binary) {
        pair->continuous = *self;
        pair->continuous.config = (grid_config){
            .geometry = self->config.geometry, .distribution = UNIFORM, .variance = 1};
        continuous_prepare(&pair->continuous);
        self->base.continuous = &pair->continuous.base.base;
        if (!binary_prepare(self, error))
            return false;
    } else {
        continuous_prepare(self);
        self->base.continuous = &self->base.base;
    }
    complete_facts(self);
    return true;
}

static source *grid_open(const void *settings_read, source_context *, hebb_error *error)
{
    const grid_config *config = settings_read;
    grid_pair *pair = check_memory(config, error) ? allocate(1, sizeof *pair, error) : nullptr;
    if (!pair)
        return nullptr;
    const grid_geometry *grids = &config->geometry;
    source *base = &pair->own.base.base;
    pair->own.config = *config;
    *base = (source){
        .type = &grid_source,
        .facts = {.inputs = grid_cells(grids->input), .outputs = grid_cells(grids->output)},
        .values = config->binary ? "binary" : "continuous",
        .measures = synthetic_measures,
        .columns = grids->input.columns,
        .rows = grids->input.rows,
    };
    if (prepare(pair, error))
        return base;
    grid_close(base);
    return nullptr;
}

static void grid_draw(const source *from, const draw_request *request)
{
    const grid *self = (const grid *)from;
    if (self->config.binary)
        binary_draw(self, request);
    else
        continuous_draw(self, request);
}

static size_t grid_scratch_bytes(const source *from)
{
    const grid *self = (const grid *)from;
    return self->config.binary ? 0 : continuous_scratch_bytes(self);
}

static bool grid_second_moments(const source *from, double *moments)
{
    const grid *self = (const grid *)from;
    size_t n = from->facts.inputs;
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k < n; k++)
            moments[j * n + k] = j == k ? self->mean_square[j] : self->mean_product;
    return true;
}

const grid_geometry *grid_geometry_of(const source *from)
{
    return from->type == &grid_source ? &((const grid *)from)->config.geometry : nullptr;
}

const source_type grid_source = {
    .sections = {&grid_section},
    .default_rules = "hebb, delta, modified_hebb, modified_delta",
    .configure = grid_configure,
    .open = grid_open,
    .close = grid_close,
    .draw = grid_draw,
    .scratch_bytes = grid_scratch_bytes,
    .second_moments = grid_second_moments,
};
