/* u = mean. Dividing by the expected u leaves a ratio of counts, Cheng's causal power:
 *
 *   w_ij = (P(t_i | x_j) - P(t_i | not x_j)) / (1 - P(t_i | not x_j))
 *
 * Cheng (1997), "From covariation to causation: a causal power theory".
 *
 * A stored weight counts the samples with both its ends on, a unit's state those with its target
 * on, and the shared state those with each input on. */
#ifndef MODIFIED_HEBB_MEAN_H
#define MODIFIED_HEBB_MEAN_H

#include "bits.h"
#include "method.h"

static hebb_memory mean_memory(const hebb_source *source)
{
    return (hebb_memory){
        .unit_state = 1,
        .shared_state = source->inputs * sizeof(double),
        .digest = bits_bytes(source),
    };
}

/* For each of `columns` columns of bits, adds the number of samples in which it and `mask` are on.
 * The words of a column are `stride` apart. */
IN_KERNEL void count_together(double *restrict counts, const uint64_t *bits, size_t columns,
                              size_t stride, const uint64_t mask[BATCH_WORDS])
{
    for (size_t j = 0; j < columns; j++) {
        size_t count = 0;
#pragma GCC unroll 4
        for (size_t word = 0; word < BATCH_WORDS; word++)
            count += count_bits(bits[word * stride + j] & mask[word]);
        counts[j] += (double)(int64_t)count;
    }
}

KERNEL void mean_digest(const hebb_batch *batch)
{
    const hebb_source *source = batch->setup->source;
    pack_batch(batch);
    uint64_t all[BATCH_WORDS];
    memset(all, 0xff, sizeof all);
    count_together(batch->shared_state, input_bits(batch, 0), source->inputs,
                   source->inputs + source->outputs, all);
}

KERNEL void mean_update(const hebb_batch *batch, const hebb_panel *panel)
{
    const hebb_source *source = batch->setup->source;
    for (size_t i = 0; i < panel->units; i++) {
        uint64_t target[BATCH_WORDS];
        size_t on = 0;
        for (size_t word = 0; word < BATCH_WORDS; word++) {
            target[word] = target_bits(batch, word)[panel->first + i];
            on += count_bits(target[word]);
        }
        panel->state[i] += (double)on;
        if (on > 0)
            count_together(panel->weights + i * panel->stride, input_bits(batch, 0), source->inputs,
                           source->inputs + source->outputs, target);
    }
}

/* A weight is undetermined if its input was never on, or its target never off without it. */
KERNEL size_t mean_read(const hebb_reading *reading)
{
    size_t inputs = reading->setup->source->inputs, undetermined = 0;
    const double *input_on = reading->shared_state;
    double seen = (double)reading->seen;
    for (size_t i = 0; i < reading->setup->source->outputs; i++) {
        double *row = reading->weights + i * inputs, target_on = reading->unit_state[i];
#pragma omp simd reduction(+ : undetermined)
        for (size_t j = 0; j < inputs; j++) {
            double on = input_on[j], off = seen - on, target_alone = target_on - row[j];
            double divisor = on * (off - target_alone);
            double power = (row[j] * off - target_alone * on) / at_least(divisor, 1);
            row[j] = divisor > 0 ? power : 0;
            undetermined += divisor > 0 ? 0 : 1;
        }
    }
    return undetermined;
}

#endif
