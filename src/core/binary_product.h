/* Products with binary samples, held as bits. hebb_host describes both. */
#ifndef CORE_BINARY_PRODUCT_H
#define CORE_BINARY_PRODUCT_H

#include <hebbsim/rule.h>

enum {
    PACKED_SPAN = 32 /* samples that are added in one pass */
};

bool pack_samples(uint64_t *words, hebb_matrix samples, double off);
void add_packed(double *c, size_t stride, hebb_packed a, hebb_matrix b);

/* The same for the samples from `first` on, which is a multiple of PACKED_SPAN. */
void add_packed_from(double *c, size_t stride, hebb_packed a, size_t first, hebb_matrix b);

#endif
