/* Patterns as the rows of a .npy array. */
#include "core/memory.h"
#include "io/pattern_formats.h"
#include "io/pattern_line.h"
#include "io/table.h"
#include <stdlib.h>

static bool read_all_columns(table *array, table_rows *rows, hebb_error *error)
{
    if (!pattern_limits_check(array->array.rows, (picture_shape){array->width, 1}, error))
        return LOCATE(error, "%s", array->path);
    size_t *columns = reserve(array->width, sizeof *columns, error);
    for (size_t j = 0; columns && j < array->width; j++)
        columns[j] = j;
    table_request request = {.columns = columns, .count = array->width};
    bool done = columns && table_read(array, &request, rows, error);
    free(columns);
    return done;
}

static bool take_pixels(const pattern_bytes *file, const table_rows *rows, pattern_list *into,
                        hebb_error *error)
{
    into->pixels = reserve(rows->rows, rows->columns, error);
    if (!into->pixels)
        return false;
    white_codes whites = {};
    for (size_t k = 0; k < rows->rows * rows->columns; k++)
        if (!pixel_from_number(rows->values[k], &whites, into->pixels + k))
            return REFUSE(error, "%s: row %zu: value %zu is %g, " PIXEL_ADVICE, file->path,
                          k / rows->columns + 1, k % rows->columns + 1, rows->values[k]);
    list_as_vectors(into, rows->rows, rows->columns, file->expected);
    into->numbers = true;
    into->zero_one = whites.zero;
    return true;
}

bool pattern_array_read(const pattern_bytes *file, pattern_list *into, hebb_error *error)
{
    table array;
    table_rows rows = {};
    notes skipped = {};
    bool done = table_open(&array, file->path, HEADER_ABSENT, nullptr, &skipped, error) &&
                read_all_columns(&array, &rows, error) && take_pixels(file, &rows, into, error);
    table_rows_free(&rows);
    table_close(&array);
    notes_free(&skipped);
    return done;
}
