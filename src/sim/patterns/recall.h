/* Runs probes through a memory, many at a time, in one step or until they settle. */
#ifndef SIM_PATTERNS_RECALL_H
#define SIM_PATTERNS_RECALL_H

#include "sim/patterns/units.h"

constexpr size_t MAX_RECALL_STEPS = 1000000;
constexpr size_t TILE_GRAIN = 64; /* a tile's size is a multiple of this */

typedef struct {
    size_t steps;    /* at most; a fixed point or a two-step cycle ends a recall sooner */
    bool sequential; /* each unit in turn sees the new values of those before it */
} dynamics;

/* Probes, each near one of a few bases, such as the pattern that it was made from. Only the bases
 * are summed whole. A probe then costs a column of weights for each pixel that differs. */
typedef struct {
    size_t count, base_count;
    uint32_t *states; /* the probes, and afterwards what was recalled */
    uint32_t *bases;
    uint32_t *base_of; /* for each probe */
    void *work;
} recall_tile;

/* The most probes in a tile, and how many suit this many probes now. Results depend on neither. */
size_t recall_tile_limit(size_t pixels);
size_t recall_tile_size(size_t pixels, size_t probes);

/* Carves an empty tile with room for `size` probes. */
recall_tile recall_tile_carve(size_t pixels, size_t size, carver *room);
size_t recall_tile_bytes(size_t pixels, size_t size);

/* The units' weights must be finite. */
void recall(const units *memory, dynamics run, const recall_tile *tile);

#endif
