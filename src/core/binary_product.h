/* Products with binary samples, held as bits. hebb_host describes both. */
#ifndef CORE_BINARY_PRODUCT_H
#define CORE_BINARY_PRODUCT_H

#include <hebbsim/rule.h>

bool pack_samples(uint64_t *words, hebb_matrix samples, double off);
void add_packed(double *c, size_t stride, hebb_packed a, hebb_matrix b);

#endif
