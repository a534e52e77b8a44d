/* Products with binary samples, held as bits. hebb_host describes both. */
#ifndef CORE_BINARY_PRODUCT_H
#define CORE_BINARY_PRODUCT_H

#include "core/memory.h"
#include <hebbsim/rule.h>

constexpr size_t PACKED_SPAN = 32; /* samples that are added in one pass */

bool pack_samples(uint64_t *words, hebb_matrix samples, double off);
void add_packed(double *c, size_t stride, hebb_packed a, hebb_matrix b);

/* The same for the samples from `first` on, which is a multiple of PACKED_SPAN. */
void add_packed_from(double *c, size_t stride, hebb_packed a, size_t first, hebb_matrix b);

static inline size_t words_across(size_t samples, size_t inputs)
{
    return samples * pieces(inputs, HEBB_WORD_BITS);
}

/* Packs binary samples the other way, for sums over their inputs. So the inputs play the part of
 * hebb_packed's samples, and each sample is one of its values. */
void pack_across(uint64_t *words, hebb_matrix samples);

static inline hebb_packed some_values(hebb_packed of, size_t first, size_t most)
{
    return (hebb_packed){of.words + first, smaller(most, of.values - first), of.stride, of.off};
}

/* c <- x x', on and below the diagonal, for up to PACKED_SPAN samples that are packed across. */
void packed_triangle(double *c, size_t stride, hebb_packed x, size_t inputs);

#endif
