/* Whatever an array file holds, it is refused or gives a finite matrix of the shape asked for. */
#include "fuzz.h"
#include "io/matrix_file.h"
#include "io/table.h"
#include <math.h>
#include <stdlib.h>

void fuzz_npy(const char *path)
{
    table from;
    notes said = {};
    hebb_error error;
    if (table_open(&from, path, HEADER_AUTO, "1", &said, &error) && from.array.kind) {
        double *values = matrix_file_read(path, from.array.rows, from.width, &error);
        for (size_t k = 0; values && k < from.array.rows * from.width; k++)
            if (!isfinite(values[k]))
                abort();
        free(values);

        label_set labels = {};
        table_rows read;
        table_read(&from, &(table_request){(size_t[]){from.width - 1, 0}, 2, .labels = &labels},
                   &read, &error);
        table_rows_free(&read);
        labels_free(&labels);
    }
    table_close(&from);
    notes_free(&said);
}
