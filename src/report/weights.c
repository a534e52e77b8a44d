/* A rule's learned weights, beside the optimum and their difference if the source knows one. */
#include "core/memory.h"
#include "io/model.h"
#include "report/families.h"
#include "report/mosaic.h"
#include "sim/grid/geometry.h"
#include <stdlib.h>
#include <string.h>

constexpr size_t MATRIX_SIDE = 48; /* a larger matrix is shown in part */
constexpr size_t MATRIX_CELLS = MATRIX_SIDE * MATRIX_SIDE;
constexpr size_t NOTED_SIDE = 8; /* up to this size, a lone matrix has room for its numbers */
constexpr size_t MOST_TILES = 36;

/* The side from which a square number of columns is taken for a picture. */
constexpr size_t LEAST_SQUARE = 7;

constexpr size_t ALONE = 420; /* the side of a panel, in pixels */
constexpr size_t ONE_OF_THREE = 250;

typedef enum {
    OPTIMUM,
    LEARNED,
    DIFFERENCE,
    VIEWS
} view;

/* Either a corner of the matrix, or some of its rows as tiles. */
typedef struct {
    size_t columns, rows; /* of a tile; 0 for a matrix */
    bool from_bottom, guessed;
    mosaic tiles[VIEWS];
    double corners[VIEWS][MATRIX_CELLS];
    size_t shown; /* rows of the matrix */
    model about;  /* for the names of inputs and outputs */
    const char *input_names[MATRIX_SIDE];
} layout;

static void choose_tiles(layout *self, const subject *best)
{
    const hebb_source *facts = &best->of->facts;
    const grid_geometry *grids = grid_geometry_of(best->from);
    size_t root = (size_t)sqrt((double)facts->inputs);
    if (grids) {
        self->columns = grids->input.columns;
        self->rows = grids->input.rows;
        self->from_bottom = true;
    } else if (best->of->traits.targets != HEBB_NONE || self->about.memory.scan_columns) {
        return;
    } else if (best->from->columns * best->from->rows == facts->inputs) {
        self->columns = best->from->columns;
        self->rows = best->from->rows;
    } else if (best->from->type == &data_source && root >= LEAST_SQUARE &&
               root * root == facts->inputs) {
        self->columns = self->rows = root;
        self->guessed = true;
    }
}

static void fill_row(const subject *best, view which, size_t output, double *row)
{
    size_t inputs = best->of->facts.inputs;
    if (which == OPTIMUM)
        memset(row, 0, inputs * sizeof *row);
    else
        memcpy(row, best->of->weights.first + output * inputs, inputs * sizeof *row);
    if (which == LEARNED)
        return;
    const hebb_sparse *optimum = best->from->facts.optimum;
    for (size_t k = optimum->starts[output]; k < optimum->starts[output + 1]; k++)
        row[optimum->columns[k]] += which == OPTIMUM ? optimum->values[k] : -optimum->values[k];
}

static picture as_tiles(layout *self, const subject *best, view which, double *row, int side)
{
    const mosaic *tiles = &self->tiles[which];
    self->shown = tiles->count;
    for (size_t k = 0; k < tiles->count; k++) {
        fill_row(best, which, (k + 1) * best->of->facts.outputs / (tiles->count + 1), row);
        mosaic_put(tiles, k, row, self->from_bottom);
    }
    return mosaic_picture(tiles, side);
}

/* Null unless a file names its columns, and they are few. */
static const char *const *name_inputs(layout *self)
{
    const column_list *columns = &self->about.columns;
    if (!columns->names || self->about.inputs > MATRIX_SIDE / 2)
        return nullptr;
    for (size_t k = 0; k < self->about.inputs; k++)
        self->input_names[k] = k < columns->count ? columns->names[k] : "bias";
    return self->input_names;
}

static const char *const *name_outputs(const layout *self, const subject *best)
{
    if (best->of->traits.targets == HEBB_NONE || self->about.outputs > MATRIX_SIDE / 2)
        return nullptr;
    return self->about.labels ? self->about.labels : self->about.target_names;
}

static picture as_matrix(layout *self, const subject *best, view which, double *row, int side)
{
    size_t columns = smaller(best->of->facts.inputs,
                             MATRIX_CELLS / smaller(best->of->facts.outputs, MATRIX_SIDE));
    size_t rows = self->shown = smaller(best->of->facts.outputs, MATRIX_SIDE);
    columns = smaller(columns, (size_t)side / 2);
    for (size_t k = 0; k < rows; k++) {
        fill_row(best, which, k, row);
        memcpy(&self->corners[which][k * columns], row, columns * sizeof *row);
    }
    bool noted = side == ALONE && larger(rows, columns) <= NOTED_SIDE;
    double shape = fmax(0.4, fmin((double)rows / (double)columns, 1));
    return (picture){.cells = self->corners[which],
                     .rows = rows,
                     .columns = columns,
                     .width = side,
                     .height = (int)(shape * side),
                     .x = {"input", name_inputs(self)},
                     .y = {"output", name_outputs(self, best)},
                     .notes = noted ? self->corners[which] : nullptr};
}

/* The size of the largest cell, rounded up to two digits; 0 if it is too small to show. */
static double reach_of(const picture *shown)
{
    double reach = 0;
    for (size_t k = 0; k < shown->rows * shown->columns; k++)
        if (isfinite(shown->cells[k]))
            reach = fmax(reach, fabs(shown->cells[k]));
    if (reach < 1e-150)
        return 0;
    double unit = pow(10, floor(log10(reach)) - 1);
    return unit * ceil(reach / unit - 1e-6);
}

static void draw_view(picture *shown, const char *title, double reach, const char *bar,
                      figure *onto)
{
    shown->title = title;
    shown->palette = PALETTE_SIGNED;
    shown->high = reach > 0 ? reach : 1;
    shown->low = -shown->high;
    shown->bar = bar;
    picture_draw(shown, onto);
}

static void write_caption(const layout *self, const subject *best, const picture *learned,
                          bool compared, FILE *caption)
{
    const hebb_source *facts = &best->of->facts;
    fprintf(caption, "The weights learned in the first trial by %s%s.", best->label,
            compared ? ", beside the optimum. Their difference has a colour scale of its own" : "");
    if (self->about.prepare.scale != SCALE_NONE)
        fputs(" They apply to the scaled inputs.", caption);
    if (!self->columns) {
        if (learned->rows < facts->outputs || learned->columns < facts->inputs)
            fprintf(caption, " Only the first %zu of %zu outputs and %zu of %zu inputs are shown.",
                    learned->rows, facts->outputs, learned->columns, facts->inputs);
        return;
    }
    fprintf(caption, " Each tile shows the weights of one output, laid out %s, %zu × %zu.",
            self->guessed ? "as a square" : "as the input is", self->columns, self->rows);
    if (self->shown < facts->outputs)
        fprintf(caption, " Of %zu outputs, %zu are shown, picked evenly.", facts->outputs,
                self->shown);
    size_t shrink = self->tiles[LEARNED].shrink;
    if (shrink > 1)
        fprintf(caption, " Each cell is the mean of %zu × %zu weights.", shrink, shrink);
}

/* Three small panels have room for fewer tiles than one large one. */
static size_t tiles_wanted(const hebb_source *facts, bool compared)
{
    size_t fewer = facts->inputs > 100 ? 4 : 9;
    return smaller(facts->outputs, compared ? fewer : MOST_TILES);
}

static bool add_figure(album *into, const subject *best, layout *self, double *row)
{
    bool compared = best->from->facts.optimum && best->of->traits.targets != HEBB_NONE;
    picture views[VIEWS] = {};
    for (view which = OPTIMUM; which < VIEWS; which++) {
        if (which != LEARNED && !compared)
            continue;
        if (self->columns && !mosaic_make(&self->tiles[which], self->columns, self->rows,
                                          tiles_wanted(&best->of->facts, compared), into->error))
            return false;
        views[which] = (self->columns ? as_tiles : as_matrix)(self, best, which, row,
                                                              compared ? ONE_OF_THREE : ALONE);
    }
    figure made;
    if (!figure_begin(&made, into))
        return false;
    const char *name = best->of->plugin->rule.name;
    double reach = fmax(reach_of(&views[OPTIMUM]), reach_of(&views[LEARNED]));
    if (compared)
        draw_view(&views[OPTIMUM], "optimum", reach, nullptr, &made);
    draw_view(&views[LEARNED], name, reach, "weight", &made);
    if (compared)
        draw_view(&views[DIFFERENCE], "learned − optimum", reach_of(&views[DIFFERENCE]),
                  "difference", &made);
    write_caption(self, best, &views[LEARNED], compared, made.caption);
    return figure_end(&made, "weights_%s", name);
}

bool add_weights(album *into, const subject *best)
{
    layout *self = allocate(1, sizeof *self, into->error);
    if (!self)
        return false;
    self->about = (model){.inputs = best->of->facts.inputs, .outputs = best->of->facts.outputs};
    if (best->from->type->describe)
        best->from->type->describe(best->from, &self->about);
    choose_tiles(self, best);
    double *row = reserve(best->of->facts.inputs, sizeof *row, into->error);
    bool done = row && add_figure(into, best, self, row);
    for (view which = OPTIMUM; which < VIEWS; which++)
        free(self->tiles[which].cells);
    free(row);
    free(self);
    return done;
}
