/* Products so small that a call of BLAS is mostly copying, and waiting for its lock. */
#ifndef CORE_SMALL_PRODUCT_H
#define CORE_SMALL_PRODUCT_H

#include "core/blas.h"

/* Returns false, having done nothing, if BLAS would be faster. */
bool multiply_if_small(product p);

#endif
