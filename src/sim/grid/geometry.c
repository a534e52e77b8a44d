/* Places the output grid over the input grid. */
#include "sim/grid/geometry.h"

#include <math.h>

/* The cosine and sine. Whole quarter turns are taken apart, so that they are exact. */
static grid_point direction(double degrees)
{
    int quarters = 0;
    double rest = remquo(degrees, 90, &quarters) * (M_PI / 180);
    grid_point along = {cos(rest), sin(rest)};
    for (int turn = 0; turn < (quarters % 4 + 4) % 4; turn++)
        along = (grid_point){-along.y, along.x};
    return along;
}

void grid_output_corners(const grid_geometry *grids, size_t index, grid_point corners[4])
{
    static const grid_point square[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    grid_point along = direction(grids->rotation);
    size_t row = index / grids->output.columns, column = index % grids->output.columns;
    double left = (double)column - (double)grids->output.columns / 2;
    double bottom = (double)row - (double)grids->output.rows / 2;
    for (size_t k = 0; k < 4; k++) {
        double x = (left + square[k].x) * grids->cell, y = (bottom + square[k].y) * grids->cell;
        corners[k] = (grid_point){along.x * x - along.y * y + grids->shift_x,
                                  along.y * x + along.x * y + grids->shift_y};
    }
}
