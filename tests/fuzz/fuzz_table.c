/* Whatever a table holds, it is refused, or gives numbers within the limits and valid labels. */
#include "fuzz.h"
#include "io/columns.h"
#include <stdlib.h>

static void check_rows(const table_rows *read, const label_set *labels)
{
    if (read->rows == 0)
        abort();
    for (size_t k = 0; k < read->rows * read->columns; k++) {
        bool is_label = labels && (k + 1) % read->columns == 0;
        if (is_label ? read->values[k] >= (double)labels->count
                     : fabs(read->values[k]) > MAX_MAGNITUDE)
            abort();
    }
    for (size_t k = 0; labels && k < labels->count; k++)
        if (!is_utf8(labels->names[k]))
            abort();
}

/* With null for `columns`, takes the default ones. Otherwise the last of them is the labels. */
static void read_as(const char *path, header_choice header, const char *columns)
{
    table from;
    notes said = {};
    hebb_error error;
    column_list chosen = {};
    label_set labels = {};
    table_rows read = {};
    if (table_open(&from, path, header, "-200", &said, &error) &&
        (columns ? columns_parse(&from, columns, &chosen, &error)
                 : columns_rest(&from, nullptr, &chosen, &error)) &&
        chosen.count > 0 && columns_name(&from, &chosen, &error)) {
        table_request request = {chosen.numbers, chosen.count,
                                 .labels = columns ? &labels : nullptr};
        if (table_read(&from, &request, &read, &error))
            check_rows(&read, request.labels);
    }
    table_rows_free(&read);
    labels_free(&labels);
    columns_free(&chosen);
    table_close(&from);
    notes_free(&said);
}

void fuzz_table(const char *path)
{
    read_as(path, HEADER_AUTO, nullptr);
    read_as(path, HEADER_AUTO, "a-b, kind");
    read_as(path, HEADER_PRESENT, "2, 1");
    read_as(path, HEADER_ABSENT, "1");
}
