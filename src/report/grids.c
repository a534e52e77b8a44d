/* The two grids as they lie, and one output cell with the input cells that it overlaps. */
#include "core/memory.h"
#include "report/families.h"
#include "report/scale.h"
#include "sim/grid/geometry.h"
#include <string.h>

constexpr size_t SIDE = 340;
constexpr size_t MOST_LINES = 64;   /* of a grid, each way */
constexpr size_t MOST_NUMBERS = 36; /* in the close-up */

/* A grid as the point where its first row and column start, and the steps along them. */
typedef struct {
    grid_size size;
    grid_point origin, across, up;
} lattice;

static grid_point lattice_point(const lattice *grid, double column, double row)
{
    return (grid_point){grid->origin.x + column * grid->across.x + row * grid->up.x,
                        grid->origin.y + column * grid->across.y + row * grid->up.y};
}

static lattice input_lattice(const grid_geometry *grids)
{
    grid_size size = grids->input;
    return (lattice){size, {-(double)size.columns / 2, -(double)size.rows / 2}, {1, 0}, {0, 1}};
}

/* The part of the output grid that starts at cell `first`. */
static lattice output_lattice(const grid_geometry *grids, size_t first, grid_size size)
{
    grid_point at[4];
    grid_output_corners(grids, first, at);
    return (lattice){size,
                     at[0],
                     {at[1].x - at[0].x, at[1].y - at[0].y},
                     {at[3].x - at[0].x, at[3].y - at[0].y}};
}

/* The part of the input grid that a close-up of this output cell can show. */
static lattice input_near(const grid_geometry *grids, const lattice *cell)
{
    lattice whole = input_lattice(grids);
    grid_point centre = lattice_point(cell, 0.5, 0.5);
    double x = centre.x - whole.origin.x, y = centre.y - whole.origin.y, reach = grids->cell + 1;
    double left = fmax(floor(x - reach), 0),
           right = fmin(ceil(x + reach), (double)whole.size.columns);
    double bottom = fmax(floor(y - reach), 0), top = fmin(ceil(y + reach), (double)whole.size.rows);
    grid_size size = {(size_t)fmax(right - left, 1), (size_t)fmax(top - bottom, 1)};
    return (lattice){size, lattice_point(&whole, left, bottom), whole.across, whole.up};
}

static void write_point(FILE *data, const lattice *grid, size_t column, size_t row)
{
    grid_point point = lattice_point(grid, (double)column, (double)row);
    fprintf(data, "%.9g %.9g\n", point.x, point.y);
}

static int write_lines(figure *onto, const lattice *grid)
{
    size_t columns = grid->size.columns, rows = grid->size.rows;
    size_t step = pieces(larger(columns, rows), MOST_LINES);
    int block = figure_begin_block(onto);
    for (size_t c = 0; c < columns + step; c += step) {
        write_point(onto->data, grid, smaller(c, columns), 0);
        write_point(onto->data, grid, smaller(c, columns), rows);
        fputc('\n', onto->data);
    }
    for (size_t r = 0; r < rows + step; r += step) {
        write_point(onto->data, grid, 0, smaller(r, rows));
        write_point(onto->data, grid, columns, smaller(r, rows));
        fputc('\n', onto->data);
    }
    figure_end_block(onto);
    return block;
}

static int write_outline(figure *onto, const lattice *cell)
{
    int block = figure_begin_block(onto);
    for (size_t k = 0; k <= 4; k++)
        write_point(onto->data, cell, k == 1 || k == 2, k == 2 || k == 3);
    figure_end_block(onto);
    return block;
}

/* The centre of each input cell that feeds the output, with its weight. */
static int write_weights(figure *onto, const lattice *input, const hebb_sparse *optimum, size_t row)
{
    int block = figure_begin_block(onto);
    for (size_t k = optimum->starts[row]; k < optimum->starts[row + 1]; k++) {
        size_t column = optimum->columns[k] % input->size.columns;
        size_t line = optimum->columns[k] / input->size.columns;
        grid_point centre = lattice_point(input, (double)column + 0.5, (double)line + 0.5);
        fprintf(onto->data, "%.9g %.9g %.2g\n", centre.x, centre.y, optimum->values[k]);
    }
    figure_end_block(onto);
    return block;
}

/* A square panel around the grids, and `margin` cells more. */
static void frame_around(figure *onto, const char *title, const lattice *grids, size_t count,
                         double margin, int right)
{
    extent x = NO_EXTENT, y = NO_EXTENT;
    for (size_t k = 0; k < 4 * count; k++) {
        const lattice *grid = &grids[k / 4];
        grid_point corner = lattice_point(grid, (double)(k % 2 * grid->size.columns),
                                          (double)(k % 4 < 2 ? 0 : grid->size.rows));
        extent_add(&x, corner.x);
        extent_add(&y, corner.y);
    }
    double half = 0.53 * fmax(x.most - x.least, y.most - y.least) + margin;
    double middle_x = (x.least + x.most) / 2, middle_y = (y.least + y.most) / 2;
    figure_panel(onto, &(panel){.width = SIDE,
                                .height = SIDE,
                                .left = 76,
                                .right = right,
                                .below = 58,
                                .title = title,
                                .x_label = "x, in input cells",
                                .y_label = "y, in input cells"});
    scale_write(&(scale){.low = middle_x - half, .high = middle_x + half}, 'x', SIDE,
                onto->commands);
    scale_write(&(scale){.low = middle_y - half, .high = middle_y + half}, 'y', SIDE,
                onto->commands);
    fputs("set clip two\n", onto->commands);
}

/* Takes the numbers of blocks, and leaves the command open. */
static void plot_grids(FILE *out, int shaded, int input, int output)
{
    fprintf(out,
            "plot $data%d with filledcurves closed fc rgb '#f3cfa0' notitle, \\\n"
            "    $data%d with lines lc rgb '#555555' title 'input grid', \\\n"
            "    $data%d with lines lc rgb '#c77c11' title 'output grid'",
            shaded, input, output);
}

/* The output cell in the middle, or the next that overlaps anything. */
static size_t chosen_cell(const grid_geometry *grids, const hebb_sparse *optimum)
{
    size_t cells = grid_cells(grids->output);
    size_t middle = grids->output.rows / 2 * grids->output.columns + grids->output.columns / 2;
    for (size_t k = 0; k < cells; k++) {
        size_t cell = (middle + k) % cells;
        if (optimum->starts[cell + 1] > optimum->starts[cell])
            return cell;
    }
    return middle;
}

static void write_caption(const source *from, bool numbered, FILE *caption)
{
    const grid_geometry *grids = grid_geometry_of(from);
    fprintf(caption,
            "The input grid, %zu × %zu, and the output grid, %zu × %zu, which has cells of side %g "
            "and is turned by %g° and shifted by (%g, %g).",
            grids->input.columns, grids->input.rows, grids->output.columns, grids->output.rows,
            grids->cell, grids->rotation, grids->shift_x, grids->shift_y);
    if (larger(larger(grids->input.columns, grids->input.rows),
               larger(grids->output.columns, grids->output.rows)) > MOST_LINES)
        fputs(" Only some of the lines are drawn.", caption);
    if (numbered)
        fprintf(caption,
                " Each number is the optimum weight from that input cell to the shaded "
                "output cell%s.",
                strcmp(from->values, "continuous") == 0 ? ": the area that they share" : "");
}

bool add_grids(album *into, const subject *any)
{
    const source *from = any->from;
    const grid_geometry *grids = grid_geometry_of(from);
    const hebb_sparse *optimum = from->facts.optimum;
    size_t chosen = chosen_cell(grids, optimum);
    size_t overlaps = optimum->starts[chosen + 1] - optimum->starts[chosen];
    bool numbered = overlaps > 0 && overlaps <= MOST_NUMBERS;
    lattice both[] = {input_lattice(grids), output_lattice(grids, 0, grids->output)};
    lattice cell = output_lattice(grids, chosen, (grid_size){1, 1});

    figure made;
    if (!figure_begin(&made, into))
        return false;
    int outline = write_outline(&made, &cell);
    int input = write_lines(&made, &both[0]), output = write_lines(&made, &both[1]);
    frame_around(&made, "The two grids", both, 2, 0, 16);
    plot_grids(made.commands, outline, input, output);
    fputc('\n', made.commands);

    lattice near = input_near(grids, &cell);
    frame_around(&made, "One output cell and its overlaps", &cell, 1, 0.8, 140);
    fputs("set key at graph 1.02, 1 left top Left reverse samplen 2\n", made.commands);
    plot_grids(made.commands, outline, write_lines(&made, &near), outline);
    if (numbered)
        fprintf(made.commands, ", \\\n    $data%d with labels notitle",
                write_weights(&made, &both[0], optimum, chosen));
    fputc('\n', made.commands);
    write_caption(from, numbered, made.caption);
    return figure_end(&made, "grids");
}
