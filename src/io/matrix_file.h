/* A matrix of finite numbers from a .npy or delimited text file, such as starting weights. */
#ifndef IO_MATRIX_FILE_H
#define IO_MATRIX_FILE_H

#include "core/error.h"

/* Refuses any other shape, though one row or one column may be given either way round.
 * Release the result with free(). */
double *matrix_file_read(const char *path, size_t rows, size_t columns, hebb_error *error);

#endif
