/* Where the two grids lie. Lengths are in input cells, and the input grid is centred on the origin.
 * In both grids, the cell in row r and column c has index r * columns + c. */
#ifndef SIM_GRID_GEOMETRY_H
#define SIM_GRID_GEOMETRY_H

#include <stddef.h>

typedef struct {
    size_t columns, rows;
} grid_size;

/* The output grid is centred too, then scaled by `cell`, rotated and shifted. */
typedef struct {
    grid_size input, output;
    double rotation; /* degrees, anticlockwise */
    double shift_x, shift_y;
    double cell;
} grid_geometry;

typedef struct {
    double x, y;
} grid_point;

static inline size_t grid_cells(grid_size size)
{
    return size.columns * size.rows;
}

/* The corners of one output cell, anticlockwise. */
void grid_output_corners(const grid_geometry *grids, size_t index, grid_point corners[4]);

/* The geometry of an open source, or null if it is not a grid. */
typedef struct source source;
const grid_geometry *grid_geometry_of(const source *from);

#endif
