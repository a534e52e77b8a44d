/* Normal values from a GSL generator's words, by Marsaglia and Tsang's ziggurat (2000).
 *
 * GSL has the same method, at a call and a mispredicted branch for each value, which was half the
 * time of a small run. This takes the 99.6% of values that need one word and one comparison, and
 * leaves the tail and any fresh start to GSL. Both are exact, so the whole is. */
#include "core/stream.h"

#include "core/memory.h"
#include <gsl/gsl_randist.h>
#include <hebbsim/rule.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

constexpr int LAYER_BITS = 10;
constexpr size_t LAYERS = 1 << LAYER_BITS;
constexpr size_t CLAIMED_AHEAD = 16 * (size_t)HEBB_LANES;

/* From here, layers of equal area end exactly at the curve's top. */
constexpr double TAIL_START = 4.038849846109505;

/* A word's other bits give an odd `position` across its layer. */
static struct {
    double step[LAYERS];    /* from a position to its value */
    uint32_t inner[LAYERS]; /* a position smaller than this lies under the curve */
    double height[LAYERS + 1];
} layers;
static pthread_once_t layers_made = PTHREAD_ONCE_INIT;

static double curve(double x)
{
    return exp(-x * x / 2);
}

static void make_layers()
{
    double tail = sqrt(M_PI_2) * erfc(TAIL_START * M_SQRT1_2);
    double area = TAIL_START * curve(TAIL_START) + tail, edge = area / curve(TAIL_START);
    for (size_t k = 0; k < LAYERS; k++) {
        double top = layers.height[k + 1] = layers.height[k] + area / edge;
        double next_edge = k + 1 < LAYERS ? sqrt(-2 * log(top)) : 0;
        layers.step[k] = ldexp(edge, LAYER_BITS - 32);
        layers.inner[k] = (uint32_t)(next_edge / layers.step[k]);
        edge = next_edge;
    }
}

static double settle_near_edge(gsl_rng *rng, size_t layer, double x)
{
    if (layer == 0)
        return fabs(x) < TAIL_START ? x : copysign(gsl_ran_ugaussian_tail(rng, TAIL_START), x);
    double low = layers.height[layer], high = layers.height[layer + 1];
    bool under = low + gsl_rng_uniform(rng) * (high - low) < curve(x);
    return under ? x : gsl_ran_gaussian_ziggurat(rng, 1);
}

static inline double next_normal(gsl_rng *rng, word_source next)
{
    uint32_t word = (uint32_t)next.draw(next.state);
    size_t layer = word % LAYERS;
    int32_t position = (int32_t)word >> (LAYER_BITS - 1) | 1;
    double x = position * layers.step[layer];
    bool inside = (uint32_t)abs(position) < layers.inner[layer];
    return __builtin_expect(inside, 1) ? x : settle_near_edge(rng, layer, x);
}

void random_normals(gsl_rng *rng, double deviation, double *values, size_t count)
{
    pthread_once(&layers_made, make_layers);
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
