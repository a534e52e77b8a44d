/* Several pictures of one shape, laid out as tiles in one small matrix. */
#ifndef REPORT_MOSAIC_H
#define REPORT_MOSAIC_H

#include "report/picture.h"

typedef struct {
    size_t count, across;           /* of tiles */
    size_t columns, rows;           /* of a picture */
    size_t shrink;                  /* a cell is the mean of a square of pixels with this side */
    size_t tile_columns, tile_rows; /* in cells */
    size_t all_columns, all_rows;
    double *cells; /* release them with free() */
} mosaic;

/* Makes room for up to `wanted` tiles: fewer if they are large. */
bool mosaic_make(mosaic *self, size_t columns, size_t rows, size_t wanted, hebb_error *error);

/* `pixels` run row by row, from the top or from the bottom. */
void mosaic_put(const mosaic *self, size_t tile, const double *pixels, bool from_bottom);

/* A picture of the cells, with its longer side this many pixels. */
picture mosaic_picture(const mosaic *self, int side);

#endif
