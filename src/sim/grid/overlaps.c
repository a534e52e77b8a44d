/* Finds overlaps by clipping, after Sutherland and Hodgman. Each output cell is cut into strips by
 * the input rows that it crosses, and each strip into pieces by the columns that it crosses, so the
 * work follows the number of overlaps. */
#include "sim/grid/overlaps.h"

#include "core/memory.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    X,
    Y
};

/* Four cuts of a quadrilateral leave 8, or 19 if rounding dents it. */
constexpr size_t MAX_CORNERS = 20;

/* With the origin at the input grid's first corner, so that its cells lie between whole numbers. */
typedef struct {
    size_t count;
    double corners[MAX_CORNERS][2];
} polygon;

/* Keeps the part where side * (coordinate - bound) is not negative. */
static void cut(const polygon *whole, int axis, double bound, double side, polygon *part)
{
    part->count = 0;
    for (size_t k = 0; k < whole->count; k++) {
        const double *from = whole->corners[k];
        const double *to = whole->corners[k + 1 < whole->count ? k + 1 : 0];
        double before = side * (from[axis] - bound), after = side * (to[axis] - bound);
        if (before >= 0) {
            double *kept = part->corners[part->count++];
            kept[X] = from[X];
            kept[Y] = from[Y];
        }
        if ((before < 0 && after > 0) || (before > 0 && after < 0)) {
            double *crossing = part->corners[part->count++];
            int other = 1 - axis;
            crossing[axis] = bound;
            crossing[other] = from[other] + (to[other] - from[other]) * (before / (before - after));
        }
    }
}

static void slice(const polygon *whole, int axis, size_t low, size_t high, polygon *part)
{
    polygon above = {};
    cut(whole, axis, (double)low, 1, &above);
    cut(&above, axis, (double)high, -1, part);
}

/* A fan of triangles, which stays accurate far from the origin. */
static double area_of(const polygon *shape)
{
    double twice = 0;
    for (size_t k = 2; k < shape->count; k++) {
        const double *a = shape->corners[0], *b = shape->corners[k - 1], *c = shape->corners[k];
        twice += (b[X] - a[X]) * (c[Y] - a[Y]) - (b[Y] - a[Y]) * (c[X] - a[X]);
    }
    return twice / 2;
}

typedef struct {
    size_t first, end;
} span;

/* Which of `count` rows or columns the shape reaches into. */
static span reach_of(const polygon *shape, int axis, size_t count)
{
    double low = (double)count, high = 0;
    for (size_t k = 0; k < shape->count; k++) {
        double at = shape->corners[k][axis];
        low = at < low ? at : low;
        high = at > high ? at : high;
    }
    return (span){low > 0 ? (size_t)low : 0, smaller((size_t)ceil(high), count)};
}

static void add_corner(polygon *shape, const grid_geometry *grids, grid_point corner)
{
    shape->corners[shape->count][X] = corner.x + (double)grids->input.columns / 2;
    shape->corners[shape->count++][Y] = corner.y + (double)grids->input.rows / 2;
}

/* The area of a sliver that rounding alone could make, along one side of a cell. */
static double rounding_area(const grid_geometry *grids)
{
    double reach = (double)larger(grids->input.columns, grids->input.rows) + 2 * grids->cell +
                   fabs(grids->shift_x) + fabs(grids->shift_y);
    return 8 * DBL_EPSILON * reach * fmin(grids->cell, 1);
}

bool grids_meet(const grid_geometry *grids)
{
    size_t columns = grids->output.columns, cells = grid_cells(grids->output);
    size_t corner_cells[4] = {0, columns - 1, cells - 1, cells - columns};
    polygon outline = {}, strip = {}, shared = {};
    for (size_t k = 0; k < 4; k++) {
        grid_point corners[4];
        grid_output_corners(grids, corner_cells[k], corners);
        add_corner(&outline, grids, corners[k]);
    }
    slice(&outline, Y, 0, grids->input.rows, &strip);
    slice(&strip, X, 0, grids->input.columns, &shared);
    return area_of(&shared) > rounding_area(grids);
}

/* How many unit cells a square of this side can reach, however it is turned. */
static double cells_reached(double side)
{
    double across = floor(1.5 * side) + 2;
    return across * across;
}

size_t overlaps_most(const grid_geometry *grids)
{
    double inputs = (double)grid_cells(grids->input), outputs = (double)grid_cells(grids->output);
    return (size_t)fmin(outputs * fmin(cells_reached(grids->cell), inputs),
                        inputs * cells_reached(1 / grids->cell));
}

/* Fills row `output`, whose start is known. */
static void add_row(overlaps *self, const grid_geometry *grids, size_t output, double rounding)
{
    grid_point corners[4];
    grid_output_corners(grids, output, corners);
    polygon cell = {}, strip = {}, piece = {};
    for (size_t k = 0; k < 4; k++)
        add_corner(&cell, grids, corners[k]);

    size_t next = self->starts[output];
    span rows = reach_of(&cell, Y, grids->input.rows);
    for (size_t row = rows.first; row < rows.end; row++) {
        slice(&cell, Y, row, row + 1, &strip);
        span columns = reach_of(&strip, X, grids->input.columns);
        for (size_t column = columns.first; column < columns.end; column++) {
            slice(&strip, X, column, column + 1, &piece);
            double area = area_of(&piece);
            if (area <= rounding)
                continue;
            self->columns[next] = (uint32_t)(row * grids->input.columns + column);
            self->areas[next++] = area < 1 - 4 * rounding ? area : 1;
        }
    }
    self->starts[output + 1] = next;
}

bool overlaps_find(overlaps *self, const grid_geometry *grids, hebb_error *error)
{
    size_t outputs = grid_cells(grids->output), most = overlaps_most(grids);
    self->starts = allocate(outputs + 1, sizeof *self->starts, error);
    self->columns = reserve(most, sizeof *self->columns, error);
    self->areas = reserve(most, sizeof *self->areas, error);
    if (!self->starts || !self->columns || !self->areas)
        return false;
    double rounding = rounding_area(grids);
    for (size_t output = 0; output < outputs; output++)
        add_row(self, grids, output, rounding);
    return true;
}

void overlaps_free(overlaps *self)
{
    free(self->starts);
    free(self->columns);
    free(self->areas);
}
