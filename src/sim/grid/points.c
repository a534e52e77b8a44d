/* Draws binary samples on the grid. Random numbers are most of the cost, so they are spent bit by
 * bit. The inputs come from one stream and never depend on the output grid. */
#include "sim/grid/grid.h"

#include "core/memory.h"
#include <gsl/gsl_randist.h>
#include <string.h>

enum {
    POOL_WORDS = 256,
    MARKED_AT_ONCE = 8,
    SCATTERED_AT_ONCE = 256
};

/* Random bytes, drawn in bulk. */
typedef struct {
    gsl_rng *rng;
    size_t used; /* bytes */
    uint32_t words[POOL_WORDS];
} pool;

static void pool_open(pool *self, const draw_request *request, purpose use, generator *room)
{
    self->rng = stream_open(&request->from, use, request->chunk, room);
    self->used = sizeof self->words;
}

/* The bytes last until the next call. */
static inline const uint8_t *pool_bytes(pool *self, size_t count)
{
    if (self->used + count > sizeof self->words) {
        random_words(self->rng, self->words, POOL_WORDS);
        self->used = 0;
    }
    self->used += count;
    return (const uint8_t *)self->words + self->used - count;
}

static inline uint32_t pool_word(pool *self)
{
    uint32_t word = 0;
    memcpy(&word, pool_bytes(self, sizeof word), sizeof word);
    return word;
}

/* Sets each of the lowest `count` bits, up to 32, with probability chance / 2^64. Every bit stands
 * for a uniform number, which is compared with `chance` digit by digit until they differ. That
 * takes one word for a chance of a half, and about six for any other. */
static inline uint64_t occupied_cells(pool *bits, uint64_t chance, size_t count)
{
    uint64_t occupied = 0, undecided = (UINT64_C(1) << count) - 1;
    for (; chance != 0 && undecided != 0; chance <<= 1) {
        uint64_t differing = undecided & pool_word(bits);
        occupied |= differing & -(chance >> 63);
        undecided ^= differing;
    }
    return occupied;
}

static inline void fill(double *values, size_t count, double value)
{
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        values[k] = value;
}

/* Where sample s marks its targets, all off so far. Points that miss the output grid mark the place
 * just past the end. That belongs to the next sample, which has yet to clear it, so only the last
 * sample needs a longer row, in the scratch. */
static inline double *blank_targets(const grid *self, const draw_request *request, size_t s)
{
    size_t outputs = self->base.base.facts.outputs;
    double *row = s + 1 < request->count ? request->targets + s * outputs : request->scratch;
    fill(row, outputs, self->config.target_off);
    return row;
}

/* Turns on the listed values. The list needs MARKED_AT_ONCE spare places.
 *
 * Many processors hold back a load until they know where all earlier stores go. Turning each value
 * on as it is looked up would chain the look-ups end to end, so they are listed first. */
static inline void mark(double *values, uint32_t *list, uint32_t *end)
{
    if (list == end)
        return;
    for (size_t k = 0; k < MARKED_AT_ONCE; k++)
        end[k] = list[0];
    for (; list < end; list += MARKED_AT_ONCE) {
        uint64_t pairs[MARKED_AT_ONCE / 2];
        memcpy(pairs, list, sizeof pairs);
#pragma GCC unroll 4
        for (size_t k = 0; k < MARKED_AT_ONCE / 2; k++)
            values[(uint32_t)pairs[k]] = values[pairs[k] >> 32] = 1;
    }
}

/* Drops a point in each occupied cell of the 64 from `first`, and lists where it lands. */
static inline uint32_t *drop_points(const landing *table, pool *places, size_t first,
                                    uint64_t occupied, uint32_t *hits)
{
    const uint8_t *bytes = pool_bytes(places, (size_t)__builtin_popcountll(occupied));
    for (; occupied != 0; occupied &= occupied - 1) {
        size_t input = first + (unsigned)__builtin_ctzll(occupied);
        *hits++ = landing_output(table, input, *bytes++, places->rng);
    }
    return hits;
}

HEBB_VECTORISED static void grid_one_per_cell(const grid *self, const draw_request *request,
                                              pool *cells, pool *places)
{
    size_t n = self->base.base.facts.inputs;
    uint64_t chance = (uint64_t)(self->config.occupancy * 0x1p64);
    uint32_t *hits = (uint32_t *)((double *)request->scratch + self->base.base.facts.outputs + 1);
    for (size_t s = 0; s < request->count; s++) {
        uint32_t *end = hits;
        for (size_t first = 0; first < n; first += 64) {
            size_t count = smaller(64, n - first);
            uint64_t occupied = occupied_cells(cells, chance, smaller(32, count));
            if (count > 32)
                occupied |= occupied_cells(cells, chance, count - 32) << 32;
            expand_bits(self, occupied, count, request->inputs + s * n + first);
            if (request->targets)
                end = drop_points(&self->landing, places, first, occupied, end);
        }
        if (request->targets)
            mark(blank_targets(self, request, s), hits, end);
    }
}

/* Uniform below `range`, by Lemire's method. `unfair` is 2^32 modulo the range. */
static inline size_t pool_below(pool *self, uint32_t range, uint32_t unfair)
{
    uint64_t product = 0;
    do
        product = (uint64_t)pool_word(self) * range;
    while ((uint32_t)product < unfair);
    return product >> 32;
}

/* A Poisson number of points in every cell is a Poisson number over the whole grid. */
HEBB_VECTORISED static void grid_scattered(const grid *self, const draw_request *request,
                                           pool *cells, gsl_rng *more)
{
    const grid_config *config = &self->config;
    size_t n = self->base.base.facts.inputs;
    uint32_t bins = (uint32_t)(n * LANDING_BINS), unfair = -bins % bins;
    double mean = -log1p(-config->occupancy) * (double)n;
    uint32_t held[SCATTERED_AT_ONCE + MARKED_AT_ONCE], hits[SCATTERED_AT_ONCE + MARKED_AT_ONCE];
    for (size_t s = 0; s < request->count; s++) {
        double *targets = request->targets ? blank_targets(self, request, s) : NULL;
        double *inputs = request->inputs + s * n;
        fill(inputs, n, config->input_off);
        size_t points =
            config->points == POISSON ? gsl_ran_poisson(cells->rng, mean) : (size_t)config->points;
        for (size_t done = 0; done < points; done += SCATTERED_AT_ONCE) {
            size_t count = smaller(SCATTERED_AT_ONCE, points - done);
            for (size_t k = 0; k < count; k++) {
                size_t bin = pool_below(cells, bins, unfair);
                held[k] = (uint32_t)(bin / LANDING_BINS);
                if (targets)
                    hits[k] = landing_output(&self->landing, held[k], bin % LANDING_BINS, more);
            }
            mark(inputs, held, held + count);
            if (targets)
                mark(targets, hits, hits + count);
        }
    }
}

size_t binary_scratch_bytes(const grid *self)
{
    const hebb_source *facts = &self->base.base.facts;
    return (facts->outputs + 1) * sizeof(double) +
           (facts->inputs + MARKED_AT_ONCE) * sizeof(uint32_t);
}

void binary_draw(const grid *self, const draw_request *request)
{
    generator rooms[2];
    pool cells, places;
    pool_open(&cells, request, FOR_INPUTS, &rooms[0]);
    pool_open(&places, request, FOR_NOISE, &rooms[1]);
    if (self->config.points == ONE_PER_CELL)
        grid_one_per_cell(self, request, &cells, &places);
    else
        grid_scattered(self, request, &cells, places.rng);

    size_t outputs = self->base.base.facts.outputs;
    if (request->targets && request->count > 0)
        memcpy(request->targets + (request->count - 1) * outputs, request->scratch,
               outputs * sizeof(double));
}
