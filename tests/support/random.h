/* Seeded numbers for tests. They last until the test ends. */
#ifndef SUPPORT_RANDOM_H
#define SUPPORT_RANDOM_H

#include <stddef.h>

/* Uniform between -1 and 1. */
double *random_matrix(size_t rows, size_t columns, unsigned seed);

/* 1 with this probability, else 0. */
double *random_binary_matrix(size_t rows, size_t columns, double occupancy, unsigned seed);

#endif
