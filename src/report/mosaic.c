/* Lays out tiles, with a grey gap between them. */
#include "report/mosaic.h"

#include "core/memory.h"
#include <math.h>

/* Every cell is a shape in the SVG, and takes time to draw. */
constexpr size_t MOST_CELLS = 2400;
constexpr size_t LONGEST_TILE = 64;

bool mosaic_make(mosaic *self, size_t columns, size_t rows, size_t wanted, hebb_error *error)
{
    *self = (mosaic){.columns = columns, .rows = rows};
    self->shrink = pieces(larger(columns, rows), LONGEST_TILE);
    self->tile_columns = pieces(columns, self->shrink);
    self->tile_rows = pieces(rows, self->shrink);
    double area = (double)(self->tile_columns * self->tile_rows);
    double shape = (double)self->tile_rows / (double)self->tile_columns;
    double count = fmax(1, fmin((double)wanted, floor(MOST_CELLS / area)));
    self->count = (size_t)count;
    self->across =
        (size_t)(count <= 3 && shape >= 0.5 ? count : fmin(count, ceil(sqrt(count * shape))));
    self->all_columns = self->across * (self->tile_columns + 1) - 1;
    self->all_rows = pieces(self->count, self->across) * (self->tile_rows + 1) - 1;

    size_t cells = self->all_columns * self->all_rows;
    self->cells = reserve(cells, sizeof *self->cells, error);
    for (size_t k = 0; self->cells && k < cells; k++)
        self->cells[k] = NAN;
    return self->cells != nullptr;
}

static double block_mean(const mosaic *self, const double *pixels, size_t row, size_t column)
{
    size_t top = row * self->shrink, bottom = smaller(top + self->shrink, self->rows);
    size_t left = column * self->shrink, right = smaller(left + self->shrink, self->columns);
    double sum = 0;
    for (size_t r = top; r < bottom; r++)
        for (size_t c = left; c < right; c++)
            sum += pixels[r * self->columns + c];
    return sum / (double)((bottom - top) * (right - left));
}

void mosaic_put(const mosaic *self, size_t tile, const double *pixels, bool from_bottom)
{
    size_t top = tile / self->across * (self->tile_rows + 1);
    size_t left = tile % self->across * (self->tile_columns + 1);
    for (size_t r = 0; r < self->tile_rows; r++) {
        size_t row = top + (from_bottom ? self->tile_rows - 1 - r : r);
        for (size_t c = 0; c < self->tile_columns; c++)
            self->cells[row * self->all_columns + left + c] = block_mean(self, pixels, r, c);
    }
}

picture mosaic_picture(const mosaic *self, int side)
{
    double cell = side / (double)larger(self->all_columns, self->all_rows);
    return (picture){.cells = self->cells,
                     .rows = self->all_rows,
                     .columns = self->all_columns,
                     .width = (int)fmax(cell * (double)self->all_columns, side / 2.0),
                     .height = (int)fmax(cell * (double)self->all_rows, side / 4.0)};
}
