/* Draws binary samples on the grid. Random numbers are most of the cost, so they are spent bit by
 * bit. The inputs come from one stream and never depend on the output grid. */
#include "sim/grid/grid.h"

#include "core/memory.h"
#include <gsl/gsl_randist.h>

constexpr size_t POOL_WORDS = 64;
constexpr size_t SPAN = 512; /* cells, or points, that are dealt with together */
constexpr size_t SPAN_WORDS = SPAN / 64;

/* Random words, drawn in bulk. */
typedef struct {
    gsl_rng *rng;
    size_t used;
    uint32_t words[POOL_WORDS];
} pool;

static inline uint32_t pool_word(pool *self)
{
    if (self->used == POOL_WORDS) {
        random_words(self->rng, self->words, POOL_WORDS);
        self->used = 0;
    }
    return self->words[self->used++];
}

/* Sets each of 32 bits with probability chance / 2^64. Every bit stands for a uniform number, which
 * is compared with `chance` digit by digit until they differ. That takes one word for a chance of a
 * half, and about six for any other. */
static inline uint64_t occupied_cells(pool *bits, uint64_t chance)
{
    uint64_t occupied = 0, undecided = UINT32_MAX;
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

/* Turns on the listed values, except those from NO_OUTPUT up. They repeat another, to save a
 * branch. Many processors hold back a load until they know where all earlier stores go, so turning
 * each value on as it is looked up would chain the look-ups end to end. */
INLINED void turn_on(double *values, uint32_t *list, size_t count)
{
    uint32_t least = NO_OUTPUT;
    for (size_t k = 0; k < count; k++)
        least = list[k] < least ? list[k] : least;
    if (least == NO_OUTPUT)
        return;
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        list[k] = list[k] < NO_OUTPUT ? list[k] : least;
    volatile double *one_by_one = values; /* AVX-512's scatter is slower than plain stores */
#pragma GCC unroll 4
    for (size_t k = 0; k < count; k++)
        one_by_one[list[k]] = 1;
}

/* The cells of all a request's samples form one run, so a small grid costs no more a cell. */
typedef struct {
    size_t first, count; /* in that run */
    uint64_t occupied[SPAN_WORDS];
    size_t points; /* in a whole span, so that a shorter request draws the same numbers */
} span;

/* The lines of the next span's inputs, and of this one's targets, are claimed a few at a time. */
INLINED void occupy(const grid *self, pool *cells, span *into, const draw_request *request)
{
    size_t n = self->base.base.facts.inputs, m = self->base.base.facts.outputs;
    size_t first_target = pieces(into->first, n) * m, targets = request->targets ? SPAN * m / n : 0;
    uint64_t chance = (uint64_t)(self->config.occupancy * 0x1p64);
    double *inputs = request->inputs + into->first;
    for (size_t w = 0; w < SPAN_WORDS; w++) {
        uint64_t low = occupied_cells(cells, chance);
        into->occupied[w] = low | occupied_cells(cells, chance) << 32;
        into->points += (size_t)__builtin_popcountll(into->occupied[w]);
        for (size_t k = 64 * w; k < 64 * (w + 1); k += HEBB_LANES) {
            claim_line(inputs + SPAN + k);
            if (k < targets)
                claim_line(request->targets + first_target + k);
        }
    }
    for (size_t cell = 0; cell < into->count; cell += 64)
        expand_bits(self, into->occupied[cell / 64], smaller(64, into->count - cell),
                    inputs + cell);
}

/* Lists the occupied cells four at a time, numbering the span's first as `start`. */
INLINED size_t list_occupied(const span *of, int32_t start, int32_t *cells)
{
    typedef int32_t four __attribute__((vector_size(16), aligned(4), may_alias));
    static const four set_bits[16] = {{},     {},        {1},       {0, 1},      {2},    {0, 2},
                                      {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                      {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    size_t count = 0;
    four first = {start, start, start, start};
    for (size_t w = 0; w < SPAN_WORDS; w++)
#pragma GCC unroll 16
        for (size_t shift = 0; shift < 64; shift += 4, first += 4) {
            uint64_t bits = of->occupied[w] >> shift & 15;
            *(four *)(cells + count) = first + set_bits[bits];
            count += (size_t)__builtin_popcountll(bits);
        }
    while (count > 0 && cells[count - 1] >= start + (int32_t)of->count)
        count--;
    return count;
}

/* Drops a point in each occupied cell, and turns on the target where it lands. */
INLINED void drop_points(const grid *self, const span *in, gsl_rng *places, double *targets)
{
    size_t n = self->base.base.facts.inputs, m = self->base.base.facts.outputs;
    uint32_t words[SPAN / sizeof(uint32_t)], bins[SPAN], hits[SPAN];
    int32_t cells[SPAN];
    random_words(places, words, pieces(in->points, sizeof *words));
    size_t count = list_occupied(in, (int32_t)(in->first % n), cells);
    float share = 1 / (float)n; /* exact enough for 2^21 cells */
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        uint32_t sample = (uint32_t)(int32_t)(((float)cells[k] + 0.5F) * share);
        bins[k] =
            ((uint32_t)cells[k] - sample * (uint32_t)n) * LANDING_BINS + ((uint8_t *)words)[k];
        hits[k] = sample * (uint32_t)m;
    }
    landing_add_outputs(&self->landing, bins, count, places, hits);
    size_t begun = pieces(in->first, n), reached = pieces(in->first + in->count, n);
    fill(targets + begun * m, (reached - begun) * m, self->config.target_off);
    turn_on(targets + in->first / n * m, hits, count);
}

HEBB_VECTORISED static void grid_one_per_cell(const grid *self, const draw_request *request,
                                              pool *cells, gsl_rng *places)
{
    size_t total = request->count * self->base.base.facts.inputs;
    for (size_t first = 0; first < total; first += SPAN) {
        span now = {.first = first, .count = smaller(SPAN, total - first)};
        occupy(self, cells, &now, request);
        if (request->targets)
            drop_points(self, &now, places, request->targets);
    }
}

/* Uniform below `range`, by Lemire's method. `unfair` is 2^32 modulo the range. */
static inline uint32_t pool_below(pool *self, uint32_t range, uint32_t unfair)
{
    uint64_t product = 0;
    do
        product = (uint64_t)pool_word(self) * range;
    while ((uint32_t)product < unfair);
    return (uint32_t)(product >> 32);
}

/* Up to SPAN points, anywhere in one sample's grid. */
INLINED void scatter(const grid *self, size_t count, pool *cells, gsl_rng *more, double *inputs,
                     double *targets)
{
    uint32_t range = (uint32_t)(self->base.base.facts.inputs * LANDING_BINS);
    uint32_t unfair = -range % range;
    uint32_t bins[SPAN], held[SPAN], hits[SPAN];
    for (size_t k = 0; k < count; k++) {
        bins[k] = pool_below(cells, range, unfair);
        held[k] = bins[k] / LANDING_BINS;
        hits[k] = 0;
    }
    turn_on(inputs, held, count);
    if (!targets)
        return;
    landing_add_outputs(&self->landing, bins, count, more, hits);
    turn_on(targets, hits, count);
}

/* A Poisson number of points in every cell is a Poisson number over the whole grid. */
HEBB_VECTORISED static void grid_scattered(const grid *self, const draw_request *request,
                                           pool *cells, gsl_rng *more)
{
    const grid_config *config = &self->config;
    size_t n = self->base.base.facts.inputs, m = self->base.base.facts.outputs;
    double mean = -log1p(-config->occupancy) * (double)n;
    for (size_t s = 0; s < request->count; s++) {
        double *inputs = request->inputs + s * n;
        double *targets = request->targets ? request->targets + s * m : nullptr;
        fill(inputs, n, config->input_off);
        fill(targets, targets ? m : 0, config->target_off);
        size_t points =
            config->points == POISSON ? gsl_ran_poisson(cells->rng, mean) : (size_t)config->points;
        for (size_t done = 0; done < points; done += SPAN)
            scatter(self, smaller(SPAN, points - done), cells, more, inputs, targets);
    }
}

void binary_draw(const grid *self, const draw_request *request)
{
    generator rooms[2];
    pool cells = {.rng = stream_open(&request->from, FOR_INPUTS, request->chunk, &rooms[0]),
                  .used = POOL_WORDS};
    gsl_rng *places = stream_open(&request->from, FOR_NOISE, request->chunk, &rooms[1]);
    if (self->config.points == ONE_PER_CELL)
        grid_one_per_cell(self, request, &cells, places);
    else
        grid_scattered(self, request, &cells, places);
}
