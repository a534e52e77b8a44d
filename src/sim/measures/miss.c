/* Subtracts a sparse optimum from dense weights. */
#include "sim/measures/miss.h"

#include <string.h>

miss_reader miss_from_row(const hebb_source *facts, const double *weights, size_t row)
{
    return (miss_reader){facts, weights, row * facts->inputs, row, facts->optimum->starts[row]};
}

void miss_read(miss_reader *reader, size_t count, double *miss)
{
    const hebb_sparse *optimum = reader->facts->optimum;
    size_t n = reader->facts->inputs, first = reader->position;
    memcpy(miss, reader->weights + first, count * sizeof *miss);
    reader->position += count;
    for (; reader->row * n < reader->position; reader->row++)
        for (; reader->entry < optimum->starts[reader->row + 1]; reader->entry++) {
            size_t at = reader->row * n + optimum->columns[reader->entry] - first;
            if (at >= count)
                return;
            miss[at] -= optimum->values[reader->entry];
        }
}
