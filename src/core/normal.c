/* Normal values from a GSL generator's words, by Marsaglia and Tsang's ziggurat (2000).
 *
 * GSL has the same method, at a call and a mispredicted branch for each value, which was half the
 * time of a small run. This takes the 98.5% of values that need one word and one comparison, and
 * leaves the tail and any fresh start to GSL. Both are exact, so the whole is. */
#include "core/stream.h"

#include "core/memory.h"
#include <gsl/gsl_randist.h>
#include <hebbsim/rule.h>
#include <math.h>
#include <pthread.h>

enum {
    LAYERS = 256,
    CLAIMED_AHEAD = 16 * HEBB_LANES,
};

static const double TAIL_START = 3.6541528853610088, LAYER_AREA = 4.92867323399e-3;

/* Layer k reaches out to edges[k], and lies wholly under the curve up to edges[k + 1]. */
static double edges[LAYERS + 1], heights[LAYERS + 1];
static pthread_once_t edges_made = PTHREAD_ONCE_INIT;

static double curve(double x)
{
    return exp(-x * x / 2);
}

static void make_edges(void)
{
    edges[0] = LAYER_AREA / curve(TAIL_START);
    edges[1] = TAIL_START;
    for (size_t k = 1; k + 1 < LAYERS; k++)
        edges[k + 1] = sqrt(-2 * log(LAYER_AREA / edges[k] + curve(edges[k])));
    for (size_t k = 1; k <= LAYERS; k++)
        heights[k] = curve(edges[k]);
}

static double settle_near_edge(gsl_rng *rng, size_t layer, double x)
{
    if (layer == 0)
        return copysign(gsl_ran_ugaussian_tail(rng, TAIL_START), x);
    double height = heights[layer] + gsl_rng_uniform(rng) * (heights[layer + 1] - heights[layer]);
    return height < curve(x) ? x : gsl_ran_gaussian_ziggurat(rng, 1);
}

static inline double next_normal(gsl_rng *rng, word_source next)
{
    uint32_t word = (uint32_t)next.draw(next.state);
    size_t layer = word % LAYERS;
    double x = (((int32_t)word >> 8) + 0.5) * 0x1p-23 * edges[layer];
    return __builtin_expect(fabs(x) < edges[layer + 1], 1) ? x : settle_near_edge(rng, layer, x);
}

void random_normals(gsl_rng *rng, double deviation, double *values, size_t count)
{
    pthread_once(&edges_made, make_edges);
    word_source next = words_of(rng);
    size_t i = 0;
    for (; i + HEBB_LANES <= count; i += HEBB_LANES) {
        claim_line(values + i + CLAIMED_AHEAD);
#pragma GCC unroll 8
        for (size_t k = 0; k < HEBB_LANES; k++)
            values[i + k] = deviation * next_normal(rng, next);
    }
    for (; i < count; i++)
        values[i] = deviation * next_normal(rng, next);
}
