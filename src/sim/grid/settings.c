/* The [grid] section. */
#include "sim/grid/grid.h"

static_assert(sizeof(grid_config) <= SOURCE_CONFIG_BYTES, "the grid's settings must fit");

static const hebb_parameter parameters[] = {
    {.name = "input",
     .kind = HEBB_SHAPE,
     .preset = "16x16",
     .help = "the input grid, as columns x rows"},
    {.name = "output",
     .kind = HEBB_SHAPE,
     .preset = "16x16",
     .help = "the output grid, as columns x rows"},
    {.name = "rotation", .preset = "30", .help = "of the output grid, in degrees anticlockwise"},
    {.name = "shift_x",
     .preset = "0.3",
     .low = -1e9,
     .high = 1e9,
     .help = "of the output grid along the rows, in input cells"},
    {.name = "shift_y",
     .preset = "0.2",
     .low = -1e9,
     .high = 1e9,
     .help = "of the output grid along the columns, in input cells"},
    {.name = "cell",
     .preset = "1",
     .low = 1e-4,
     .high = 1e4,
     .help = "the side of an output cell, in input cells"},
    VALUES_PARAMETER("auto is binary for the rules that need it, else continuous"),
    {.name = "distribution",
     .kind = HEBB_CHOICE,
     .preset = "uniform",
     .words = "uniform, gaussian, sign",
     .help = "of continuous inputs"},
    {.name = "variance", .preset = "1", .low = 1e-50, .high = 1e50, .help = "of continuous inputs"},
    NOISE_PARAMETER,
    {.name = "points",
     .kind = HEBB_COUNT,
     .preset = "one_per_cell",
     .low = 1,
     .high = 1e8,
     .words = "one_per_cell, poisson",
     .help = "how the points of a binary sample fall, or how many there are"},
    {.name = "occupancy",
     .preset = "0.5",
     .low = 1e-9,
     .high = 1,
     .below = true,
     .help = "the chance that a binary input is on, unless `points` is a number"},
    {},
};

const section grid_section = {"grid", parameters};

static grid_size read_size(settings_view *view, const char *key)
{
    const setting *shape = setting_get(view, key);
    return (grid_size){(size_t)shape->number, (size_t)shape->rows};
}

static bool read_placement(settings_view *view, grid_geometry *grids, hebb_error *error)
{
    const setting *across = setting_get(view, "grid.shift_x");
    const setting *up = setting_get(view, "grid.shift_y");
    grids->rotation = setting_number(view, "grid.rotation");
    grids->cell = setting_number(view, "grid.cell");
    grids->shift_x = across->number;
    grids->shift_y = up->number;
    if (grids_meet(grids))
        return true;
    grid_geometry level = *grids;
    level.shift_y = 0;
    error_set(error, HEBB_MISTAKE,
              "shifted by (%g, %g), the output grid does not overlap the %zux%zu input grid, so "
              "there is nothing to learn; use a smaller shift",
              grids->shift_x, grids->shift_y, grids->input.columns, grids->input.rows);
    return setting_blame(grids_meet(&level) ? up : across, error);
}

static bool read_points(settings_view *view, grid_config *config, hebb_error *error)
{
    const setting *points = setting_get(view, "grid.points");
    config->points = points->number;
    if (config->points < 0) {
        config->occupancy = setting_number(view, "grid.occupancy");
        return true;
    }
    if (binary_occupancy(config) < 1 - 1e-9)
        return true;
    error_set(error, HEBB_MISTAKE,
              "%.0f leaves no cell of a %zux%zu input grid empty, so all samples are the same; use "
              "fewer points or a larger grid",
              config->points, config->geometry.input.columns, config->geometry.input.rows);
    return setting_blame(points, error);
}

bool grid_configure(settings_view *view, const hebb_traits *traits, void *into, hebb_error *error)
{
    grid_config *config = into;
    settings_view spare;
    settings_view *for_targets = view_for_targets(view, traits, &spare);
    config->geometry.input = read_size(view, "grid.input");
    config->geometry.output = read_size(view, "grid.output");
    if (!read_placement(for_targets, &config->geometry, error) ||
        !choose_values(setting_get(view, "grid.values"), traits->inputs, traits->targets,
                       &config->binary, error))
        return false;
    if (config->binary) {
        config->input_off = off_value(traits->inputs);
        config->target_off =
            traits->targets == HEBB_NONE ? config->input_off : off_value(traits->targets);
        return read_points(view, config, error);
    }
    config->distribution = (distribution)setting_number(view, "grid.distribution");
    config->variance = setting_number(view, "grid.variance");
    config->noise = setting_number(for_targets, "grid.noise");
    return true;
}
