/* The source behind [patterns] and [recall], as its measure and its pictures see it. */
#ifndef SIM_PATTERNS_PATTERNS_H
#define SIM_PATTERNS_PATTERNS_H

#include "sim/measure.h"
#include "sim/patterns/recall.h"

typedef struct {
    source base;
    size_t count, pixels, words;
    scanning scan;
    int white_input, white_target;
    uint32_t *from_file; /* null if the patterns are random */
    uint32_t *visible;   /* the units that recall.hide leaves alone; null if there is no recall */
    size_t flips, probes;
    dynamics run;
    double *mean_square;
} patterns;

extern const measure recall_measure;

static inline readout patterns_readout(const patterns *self, hebb_activation activation)
{
    return (readout){activation, self->white_input, self->white_target, self->base.zero_diagonal};
}

/* Fills base.facts and base.baseline, given zeros in `mean_square`. */
void patterns_survey(patterns *self);

/* Fills `bits` with `count` of a trial's patterns, from number `first`. */
void patterns_fetch(const patterns *self, stream from, size_t first, size_t count, uint32_t *bits);

/* Adds to a tile `count` probes of one pattern, with its hidden rows white. */
void probes_add(const patterns *self, const uint32_t *pattern, size_t count, recall_tile *tile);

/* Flips pixels in each probe of a tile. `first` numbers its first probe in the trial, and is a
 * multiple of TILE_GRAIN. */
void probes_flip(const patterns *self, stream from, size_t first, const recall_tile *tile);

#endif
