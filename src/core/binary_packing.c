/* Turns binary samples into bits. */
#include "core/binary_product.h"

#include "core/matrix.h"
#include <string.h>

constexpr size_t AT_ONCE = 4; /* samples */

/* Packs `count` samples from sample `first` of their word on. Returns 0 if they are binary. */
INLINED uint64_t pack_rows(uint64_t *restrict words, hebb_matrix samples, size_t first,
                           size_t count, double off)
{
    const double *x = samples.data + first * samples.row_step;
    uint64_t strays = 0;
#pragma omp simd reduction(| : strays)
    for (size_t j = 0; j < samples.columns; j++) {
        uint64_t bits = 0, proper = UINT64_MAX;
#pragma GCC unroll 4
        for (size_t s = 0; s < count; s++) {
            uint64_t on = -(uint64_t)(x[s * samples.row_step + j] == 1);
            bits |= on & (uint64_t)1 << s;
            proper &= on | -(uint64_t)(x[s * samples.row_step + j] == off);
        }
        words[j] |= bits << first;
        strays |= ~proper;
    }
    return strays;
}

HEBB_VECTORISED static bool pack_word(uint64_t *words, hebb_matrix samples, double off)
{
    uint64_t strays = 0;
    size_t s = 0;
    memset(words, 0, samples.columns * sizeof *words);
    for (; s + AT_ONCE <= samples.rows; s += AT_ONCE)
        strays |= pack_rows(words, samples, s, AT_ONCE, off);
    for (; s < samples.rows; s++)
        strays |= pack_rows(words, samples, s, 1, off);
    return strays == 0;
}

bool pack_samples(uint64_t *words, hebb_matrix samples, double off)
{
    bool binary = true;
    for (size_t s = 0; s < samples.rows; s += HEBB_WORD_BITS, words += samples.columns)
        binary &= pack_word(words, some_rows(samples, s, HEBB_WORD_BITS), off);
    return binary;
}

HEBB_VECTORISED static void pack_each_sample(uint64_t *words, hebb_matrix samples)
{
    for (size_t first = 0; first < samples.columns; first += HEBB_WORD_BITS)
        for (size_t s = 0; s < samples.rows; s++) {
            const double *x = samples.data + s * samples.row_step + first;
            uint64_t word = 0, count = smaller(HEBB_WORD_BITS, samples.columns - first);
#pragma omp simd reduction(| : word)
            for (uint64_t j = 0; j < count; j++)
                word |= (uint64_t)(x[j] == 1) << j;
            *words++ = word;
        }
}

void pack_across(uint64_t *words, hebb_matrix samples)
{
    pack_each_sample(words, samples);
}
