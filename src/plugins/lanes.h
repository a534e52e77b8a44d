/* Pieces for inner loops that take several units at once, one in each lane of a vector. */
#ifndef PLUGINS_LANES_H
#define PLUGINS_LANES_H

#include "inlined.h"
#include <hebbsim/rule.h>
#include <string.h>

/* With these GCC keeps short loops in registers even at -O2, and makes at_least and at_most one
 * instruction each. Clang does both unasked. Sums and products keep their order. */
#ifdef __clang__
#define TIGHT
#else
#define TIGHT                                                                                      \
    __attribute__((optimize("peel-loops", "no-tree-loop-distribute-patterns", "finite-math-only",  \
                            "no-signed-zeros")))
#endif

/* A hot function whose numbers are all finite, and a helper of one. */
#define KERNEL TIGHT HEBB_VECTORISED static
#define IN_KERNEL TIGHT INLINED

/* A number for each of HEBB_LANES units. */
typedef struct {
    _Alignas(64) double of[HEBB_LANES];
} lanes;

IN_KERNEL void lanes_fill(lanes *to, double value)
{
#pragma omp simd
    for (size_t i = 0; i < HEBB_LANES; i++)
        to->of[i] = value;
}

IN_KERNEL double at_least(double value, double low)
{
    return value > low ? value : low;
}

IN_KERNEL double at_most(double value, double high)
{
    return value < high ? value : high;
}

IN_KERNEL double probability(double value)
{
    return at_most(at_least(value, 0), 1);
}

#endif
