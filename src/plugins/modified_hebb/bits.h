/* A digest for binary samples: each input and each target as a bit for every sample. */
#ifndef MODIFIED_HEBB_BITS_H
#define MODIFIED_HEBB_BITS_H

#include "../lanes.h"

enum {
    WORD_BITS = 64,
    BATCH_WORDS = HEBB_MAX_BATCH / WORD_BITS,
};

static size_t bits_bytes(const hebb_source *source)
{
    return BATCH_WORDS * (source->inputs + source->outputs) * sizeof(uint64_t);
}

/* Bit s of entry j is input j in sample word * WORD_BITS + s, and 0 past the last sample. */
static inline uint64_t *input_bits(const hebb_batch *batch, size_t word)
{
    const hebb_source *source = batch->setup->source;
    return (uint64_t *)batch->digest + word * (source->inputs + source->outputs);
}

static inline uint64_t *target_bits(const hebb_batch *batch, size_t word)
{
    return input_bits(batch, word) + batch->setup->source->inputs;
}

static inline size_t samples_in_word(const hebb_batch *batch, size_t word)
{
    size_t left = batch->count > word * WORD_BITS ? batch->count - word * WORD_BITS : 0;
    return left < WORD_BITS ? left : WORD_BITS;
}

IN_KERNEL size_t count_bits(uint64_t word)
{
    return (size_t)__builtin_popcountll(word);
}

IN_KERNEL uint64_t bit_of(double value, size_t sample)
{
    return value > 0 ? (uint64_t)1 << sample : 0;
}

IN_KERNEL void pack_rows(uint64_t *restrict words, const double *rows, size_t count, size_t columns)
{
    memset(words, 0, columns * sizeof *words);
    size_t s = 0;
    for (; s + 4 <= count; s += 4) {
        const double *row = rows + s * columns;
#pragma omp simd
        for (size_t j = 0; j < columns; j++)
            words[j] |= (bit_of(row[j], 0) | bit_of(row[columns + j], 1) |
                         bit_of(row[2 * columns + j], 2) | bit_of(row[3 * columns + j], 3))
                        << s;
    }
    for (; s < count; s++)
        for (size_t j = 0; j < columns; j++)
            words[j] |= bit_of(rows[s * columns + j], s);
}

KERNEL void pack_batch(const hebb_batch *batch)
{
    size_t inputs = batch->setup->source->inputs, outputs = batch->setup->source->outputs;
    for (size_t word = 0; word < BATCH_WORDS; word++) {
        size_t count = samples_in_word(batch, word), first = count ? word * WORD_BITS : 0;
        pack_rows(input_bits(batch, word), batch->inputs + first * inputs, count, inputs);
        pack_rows(target_bits(batch, word), batch->targets + first * outputs, count, outputs);
    }
}

#endif
