/* NumPy's .npy format. */
#ifndef IO_NPY_H
#define IO_NPY_H

#include "core/error.h"
#include <stdint.h>
#include <stdio.h>

#define NPY_MAGIC "\x93NUMPY"

/* Starts an array of float64. Its rows follow as they lie in memory. */
void npy_write_header(FILE *file, uint64_t rows, uint64_t columns);

/* Writes a whole array with write_file. Null `values` stand for NAN throughout. */
bool npy_write(const char *folder, const char *name, const double *values, size_t rows,
               size_t columns, hebb_error *error);

#endif
