/* Finds the output cell under a random point of an input cell, with no geometry.
 *
 * An input cell's overlaps, laid end to end, fill the interval from 0 to 1, and the point is a
 * uniform number in it. That number's first byte nearly always settles the matter, through a table.
 * Only when a boundary falls inside the byte's range are more bits drawn. */
#ifndef SIM_GRID_LANDING_H
#define SIM_GRID_LANDING_H

#include "core/stream.h"
#include "sim/grid/overlaps.h"

constexpr int LANDING_BINS = 256;
constexpr size_t LANDING_UNSURE = UINT8_MAX;
constexpr size_t NO_OUTPUT = 1 << 30; /* above any place among a chunk's targets */

/* Input j has the pieces from starts[j] up to starts[j + 1]. Its last is what lies outside the
 * output grid, and has NO_OUTPUT. */
typedef struct {
    size_t *starts;
    uint32_t *outputs;
    double *ends;  /* of each piece's interval */
    uint8_t *bins; /* for each input and first byte: its piece, from 0, or LANDING_UNSURE */
} landing;

/* Start from {}, and free it either way. */
bool landing_init(landing *self, const overlaps *from, size_t inputs, size_t outputs,
                  hebb_error *error);
void landing_free(landing *self);

/* Adds to each of `places` the output of one point. Its bin is its input times LANDING_BINS, plus
 * its first byte. */
void landing_add_outputs(const landing *self, const uint32_t *bins, size_t count, gsl_rng *more,
                         uint32_t *places);

#endif
