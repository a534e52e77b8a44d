/* Products on AVX-512, where OpenBLAS's copying of a large one costs a third of its speed. */
#ifndef CORE_SLICED_PRODUCT_H
#define CORE_SLICED_PRODUCT_H

#include "core/blas.h"

void multiply_in_slices(product p);

#endif
