/* Finds the output cell under a random point of an input cell, with no geometry.
 *
 * An input cell's overlaps, laid end to end, fill the interval from 0 to 1, and the point is a
 * uniform number in it. That number's first byte nearly always settles the matter, through a table.
 * Only when a boundary falls inside the byte's range are more bits drawn. */
#ifndef SIM_GRID_LANDING_H
#define SIM_GRID_LANDING_H

#include "core/stream.h"
#include "sim/grid/overlaps.h"

enum {
    LANDING_BINS = 256,
    LANDING_UNSURE = UINT8_MAX
};

/* Input j has the pieces from starts[j] up to starts[j + 1]. Its last is what lies outside the
 * output grid, and has the number of outputs for its output. */
typedef struct {
    size_t *starts;
    uint32_t *outputs;
    double *ends;  /* of each piece's interval */
    uint8_t *bins; /* for each input and first byte: its piece, from 0, or LANDING_UNSURE */
} landing;

/* Start from {0}, and free it either way. */
bool landing_init(landing *self, const overlaps *from, size_t inputs, size_t outputs,
                  hebb_error *error);
void landing_free(landing *self);

uint32_t landing_search(const landing *self, size_t input, size_t byte, gsl_rng *more);

static inline uint32_t landing_output(const landing *self, size_t input, size_t byte, gsl_rng *more)
{
    uint8_t piece = self->bins[input * LANDING_BINS + byte];
    if (__builtin_expect(piece == LANDING_UNSURE, 0))
        return landing_search(self, input, byte, more);
    return self->outputs[self->starts[input] + piece];
}

#endif
