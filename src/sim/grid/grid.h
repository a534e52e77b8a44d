/* The grid source, as its own files share it. */
#ifndef SIM_GRID_GRID_H
#define SIM_GRID_GRID_H

#include "core/matrix.h"
#include "sim/grid/landing.h"
#include "sim/synthetic.h"

typedef enum {
    UNIFORM,
    GAUSSIAN,
    SIGN,
} distribution;

/* What the words of grid.points read as. */
constexpr double ONE_PER_CELL = -1;
constexpr double POISSON = -2;

/* What has no effect on the kind of values chosen stays 0. */
typedef struct {
    grid_geometry geometry;
    bool binary;
    distribution distribution;
    double variance, noise;
    double points, occupancy;
    double input_off, target_off;
} grid_config;

typedef struct {
    synthetic base;
    grid_config config;
    overlaps overlaps; /* with the areas turned into the optimum, where that differs */
    hebb_sparse optimum;
    landing landing; /* for binary values only */
    double *mean_square;
    double mean_product; /* of two different inputs */
    quad nibbles[16];    /* the inputs that each four bits stand for */
} grid;

extern const section grid_section;
bool grid_configure(settings_view *view, const hebb_traits *traits, void *into, hebb_error *error);

/* These fill in what the facts say of the values, and prepare for drawing. */
void continuous_prepare(grid *self);
bool binary_prepare(grid *self, hebb_error *error);

size_t continuous_scratch_bytes(const grid *self);
void continuous_draw(const grid *self, const draw_request *request);

void binary_draw(const grid *self, const draw_request *request);

/* The chance that an input cell is on. */
double binary_occupancy(const grid_config *config);

static inline void set_nibbles(grid *self, double off, double on)
{
    for (unsigned bits = 0; bits < 16; bits++)
        for (unsigned k = 0; k < 4; k++)
            self->nibbles[bits][k] = (bits >> k & 1) ? on : off;
}

/* Writes an input for each of the lowest `count` bits. */
static inline void expand_bits(const grid *self, uint64_t bits, size_t count, double *inputs)
{
    size_t j = 0;
    for (; j + 4 <= count; j += 4, bits >>= 4)
        *(quad *)(inputs + j) = self->nibbles[bits & 15];
    for (; j < count; j++, bits >>= 1)
        inputs[j] = self->nibbles[bits & 1][0];
}

#endif
