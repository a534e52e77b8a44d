/* Reads a whole table as a matrix of a known shape. */
#include "io/matrix_file.h"
#include "io/columns.h"

static bool check_values(const char *path, table_rows *read, hebb_error *error)
{
    table_rows_compact(read);
    for (size_t k = 0; k < read->rows * read->columns; k++)
        if (isnan(read->values[k]))
            return REFUSE(error, "%s%s: value %zu is missing; each must be a finite number", path,
                          row_place(read, k / read->columns).text, k % read->columns + 1);
    return true;
}

static bool check_shape(const char *path, const table_rows *read, size_t rows, size_t columns,
                        hebb_error *error)
{
    bool turned = read->rows == columns && read->columns == rows;
    if ((read->rows == rows && read->columns == columns) || (turned && (rows == 1 || columns == 1)))
        return true;
    return REFUSE(error, "%s has %zu rows of %zu numbers, but needs %zu rows of %zu%s", path,
                  read->rows, read->columns, rows, columns, turned ? "; transpose it" : "");
}

double *matrix_file_read(const char *path, size_t rows, size_t columns, hebb_error *error)
{
    table from;
    notes skipped = {}; /* the shape shows whether anything was lost */
    column_list all = {};
    table_rows read = {};
    bool done = table_open(&from, path, HEADER_AUTO, nullptr, &skipped, error) &&
                columns_rest(&from, nullptr, &all, error) &&
                (all.count > 0 || REFUSE(error, "%s holds no numbers", path)) &&
                table_read(&from, &(table_request){.columns = all.numbers, .count = all.count},
                           &read, error) &&
                check_values(path, &read, error) && check_shape(path, &read, rows, columns, error);
    double *values = done ? read.values : nullptr;
    read.values = done ? nullptr : read.values;
    table_rows_free(&read);
    columns_free(&all);
    table_close(&from);
    notes_free(&skipped);
    return values;
}
