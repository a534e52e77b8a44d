/* Pieces for inner loops that take several units at once, one in each lane of a vector. */
#ifndef PLUGINS_LANES_H
#define PLUGINS_LANES_H

#include "../loops.h"
#include <hebbsim/rule.h>
#include <string.h>

/* A hot function whose numbers are all finite, and a helper of one. There at_least and at_most are
 * one instruction each. Sums and products keep their order. */
#define ALL_FINITE TIGHT_AND("finite-math-only", "no-signed-zeros")
#define KERNEL ALL_FINITE HEBB_VECTORISED static
#define IN_KERNEL ALL_FINITE INLINED

/* A number for each of HEBB_LANES units. */
typedef struct {
    alignas(64) double of[HEBB_LANES];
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
