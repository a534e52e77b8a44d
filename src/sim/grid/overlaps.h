/* The area that each output cell shares with each input cell. */
#ifndef SIM_GRID_OVERLAPS_H
#define SIM_GRID_OVERLAPS_H

#include "core/error.h"
#include "sim/grid/geometry.h"
#include <stdint.h>

/* Outputs by inputs, laid out as hebb_sparse. An area within rounding of 0 is left out, and one
 * within rounding of 1 is 1. */
typedef struct {
    size_t *starts;
    uint32_t *columns;
    double *areas;
} overlaps;

/* Whether the grids share any area. Takes the same short time at any size. */
bool grids_meet(const grid_geometry *grids);

/* A bound on the number of overlaps. */
size_t overlaps_most(const grid_geometry *grids);

/* Start from {}, and free them either way. */
bool overlaps_find(overlaps *self, const grid_geometry *grids, hebb_error *error);
void overlaps_free(overlaps *self);

#endif
