/* Subtracts a sparse optimum from dense weights. */
#include "sim/measures/miss.h"

#include <string.h>

miss_reader miss_from_row(const hebb_source *facts, const double *weights, size_t row)
{
    return (miss_reader){facts, weights, row * facts->inputs, row, facts->optimum->starts[row]};
}

HEBB_VECTORISED static void subtract(double *restrict to, const double *a, const double *b,
                                     size_t count)
{
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        to[k] = a[k] - b[k];
}

void miss_read(miss_reader *reader, size_t count, double *miss)
{
    const hebb_sparse *optimum = reader->facts->optimum;
    size_t n = reader->facts->inputs, m = reader->facts->outputs, first = reader->position;
    reader->position += count;
    if (optimum->starts[m] == m * n) { /* it has no gaps */
        subtract(miss, reader->weights + first, optimum->values + first, count);
        return;
    }
    memcpy(miss, reader->weights + first, count * sizeof *miss);
    for (; reader->row * n < reader->position; reader->row++)
        for (; reader->entry < optimum->starts[reader->row + 1]; reader->entry++) {
            size_t at = reader->row * n + optimum->columns[reader->entry] - first;
            if (at >= count)
                return;
            miss[at] -= optimum->values[reader->entry];
        }
}
