/* A digest for binary samples: each input and each target as a bit for every sample. */
#ifndef MODIFIED_HEBB_BITS_H
#define MODIFIED_HEBB_BITS_H

#include "../lanes.h"

constexpr size_t BATCH_WORDS = HEBB_MAX_BATCH / HEBB_WORD_BITS;

static size_t bits_bytes(const hebb_source *source)
{
    return BATCH_WORDS * (source->inputs + source->outputs) * sizeof(uint64_t);
}

/* Bit s of entry j is input j in sample word * HEBB_WORD_BITS + s, and 0 past the last sample. */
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
    return smaller(batch->count - word * HEBB_WORD_BITS, HEBB_WORD_BITS);
}

IN_KERNEL size_t count_bits(uint64_t word)
{
    return (size_t)__builtin_popcountll(word);
}

static void pack_batch(const hebb_batch *batch)
{
    size_t n = batch->setup->source->inputs, m = batch->setup->source->outputs;
    size_t words = pieces(batch->count, HEBB_WORD_BITS);
    for (size_t word = 0, first = 0; word < words; word++, first += HEBB_WORD_BITS) {
        size_t count = samples_in_word(batch, word);
        batch->host->pack(input_bits(batch, word),
                          hebb_view(batch->inputs + first * n, count, n, n), 0);
        batch->host->pack(target_bits(batch, word),
                          hebb_view(batch->targets + first * m, count, m, m), 0);
    }
    memset(input_bits(batch, words), 0, (BATCH_WORDS - words) * (n + m) * sizeof(uint64_t));
}

#endif
