/* Writes arrays of float64 in version 1.0 of NumPy's .npy format. */
#include "core/memory.h"
#include "io/npy.h"
#include "io/output.h"
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>

constexpr int HEADER_BYTES = 128; /* room for any shape, and a multiple of 64 as NumPy asks */
constexpr int PREFIX_BYTES = 10;

typedef struct {
    const double *values;
    size_t rows, columns;
} array;

void npy_write_header(FILE *file, uint64_t rows, uint64_t columns)
{
    char fields[HEADER_BYTES];
    snprintf(fields, sizeof fields,
             "{'descr': '%cf8', 'fortran_order': False, 'shape': (%" PRIu64 ", %" PRIu64 "), }",
             __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', rows, columns);
    fprintf(file, NPY_MAGIC "%c%c%c%c%-*s\n", 1, 0, HEADER_BYTES - PREFIX_BYTES, 0,
            HEADER_BYTES - PREFIX_BYTES - 1, fields);
}

static bool write_array(FILE *file, const void *context, hebb_error *)
{
    const array *from = context;
    size_t count = from->rows * from->columns;
    /* Only a hint, which saves a quarter of the time on ext4. A full disk fails the write too. */
    fallocate(fileno(file), FALLOC_FL_KEEP_SIZE, 0, (off_t)(HEADER_BYTES + count * sizeof(double)));
    npy_write_header(file, from->rows, from->columns);
    if (from->values) {
        fwrite(from->values, sizeof(double), count, file);
        return true;
    }
    double blanks[1 << 14]; /* the system takes small pieces at half the speed */
    for (size_t k = 0; k < smaller(count, COUNT_OF(blanks)); k++)
        blanks[k] = NAN;
    for (size_t done = 0; done < count; done += COUNT_OF(blanks))
        fwrite(blanks, sizeof(double), smaller(COUNT_OF(blanks), count - done), file);
    return true;
}

bool npy_write(const char *folder, const char *name, const double *values, size_t rows,
               size_t columns, hebb_error *error)
{
    return write_file(folder, name, write_array, &(array){values, rows, columns}, error);
}
