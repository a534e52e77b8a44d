/* Chooses the columns of inputs and targets, and reads them from one file or two. */
#include "core/memory.h"
#include "io/columns.h"
#include "sim/data/dataset.h"
#include "sim/source.h"
#include <stdlib.h>

enum {
    INPUTS,
    TARGETS
};

static bool choose(table *from, const char *key, const char *text, const column_list *taken,
                   column_list *list, hebb_error *error)
{
    if (text ? !columns_parse(from, text, list, error) : !columns_rest(from, taken, list, error))
        return LOCATE(error, "%s", key);
    if (list->count == 0)
        return REFUSE(error, "%s: %s has no %scolumn of numbers; choose them with this setting",
                      key, from->path, taken && taken->count ? "other " : "");
    return list->count < MAX_UNITS + 1 ||
           REFUSE(error, "%s: %zu columns are past the limit of %d", key, list->count, MAX_UNITS);
}

/* The class column is never an input. A target may be one, but seldom on purpose. */
static bool settle_overlap(const data_files *files, const table *from, column_list *lists,
                           hebb_error *error)
{
    bool *is_target = allocate(from->width, sizeof(bool), error);
    if (!is_target)
        return false;
    for (size_t k = 0; k < lists[TARGETS].count; k++)
        is_target[lists[TARGETS].numbers[k]] = true;
    size_t *numbers = (size_t *)lists[INPUTS].numbers, kept = 0, shared = 0;
    for (size_t k = 0; k < lists[INPUTS].count; k++) {
        bool both = is_target[numbers[k]];
        if (both && !files->labels && shared++ == 0)
            notes_add(from->notes, "%s: %s is both an input and a target", from->path,
                      column_place(from, numbers[k]).text);
        if (!both || !files->labels)
            numbers[kept++] = numbers[k];
    }
    free(is_target);
    lists[INPUTS].count = kept;
    return kept > 0 || REFUSE(error, "data.input_columns: the labels cannot be the only input");
}

/* Two headless columns of whole numbers, with nothing to say that two are meant. */
static bool check_width(const table *from, const table *other, const char *key, hebb_error *error)
{
    if (!from->may_be_one_column)
        return true;
    if (suggests_decimal_commas(other))
        return REFUSE(error,
                      "%s:%zu: this may be two columns, or one with decimal commas like those of "
                      "%s; use decimal points, or set %s = 1-2",
                      from->path, from->text.records[from->first_record].line, other->path, key);
    notes_add(from->notes,
              "%s: read as two columns of whole numbers, as %s = 1-2 would confirm; if it is one "
              "with decimal commas, give it decimal points",
              from->path, key);
    return true;
}

static bool choose_main(const data_files *files, table *x, table *t, column_list *lists,
                        hebb_error *error)
{
    const char *key = files->labels ? "data.labels" : "data.target_columns";
    const char *named = files->labels ? files->labels : files->target_columns;
    bool same = x == t;
    if (!files->input_columns && !(same && named) &&
        !check_width(x, t, "data.input_columns", error))
        return false;
    if (!same && !named && !check_width(t, x, key, error))
        return false;
    if (named && !choose(t, key, named, nullptr, &lists[TARGETS], error))
        return false;
    if (files->labels && lists[TARGETS].count > 1)
        return REFUSE(error, "%s: name one column, not %zu", key, lists[TARGETS].count);
    if (!choose(x, "data.input_columns", files->input_columns, same ? &lists[TARGETS] : nullptr,
                &lists[INPUTS], error))
        return false;
    if (!named && (files->targets || files->rest_are_targets) &&
        !choose(t, key, nullptr, same && files->input_columns ? &lists[INPUTS] : nullptr,
                &lists[TARGETS], error))
        return false;
    return (!same || !named || settle_overlap(files, x, lists, error)) &&
           columns_name(x, &lists[INPUTS], error) && columns_name(t, &lists[TARGETS], error);
}

static bool choose_test(const column_list *wanted, table *x, table *t, column_list *lists,
                        hebb_error *error)
{
    return (columns_match(x, &wanted[INPUTS], &lists[INPUTS], error) ||
            LOCATE(error, "data.test_inputs")) &&
           (wanted[TARGETS].count == 0 ||
            columns_match(t, &wanted[TARGETS], &lists[TARGETS], error) ||
            LOCATE(error, x == t ? "data.test_inputs" : "data.test_targets"));
}

static bool read_together(table *from, table_request *request, paired_rows *into, hebb_error *error)
{
    const column_list *lists = into->columns;
    request->count = lists[INPUTS].count + lists[TARGETS].count;
    size_t *columns = reserve(request->count, sizeof *columns, error), next = 0;
    for (size_t side = INPUTS; columns && side <= TARGETS; side++)
        for (size_t k = 0; k < lists[side].count; k++)
            columns[next++] = lists[side].numbers[k];
    request->columns = columns;
    bool done = columns && table_read(from, request, &into->read[INPUTS], error);
    free(columns);
    return done;
}

/* Rows pair up by their order. Empty rows count, unless only leaving them out makes a match. */
static bool read_apart(table *x, table *t, table_request *request, paired_rows *into,
                       hebb_error *error)
{
    const column_list *lists = into->columns;
    table_request plain = {lists[INPUTS].numbers, lists[INPUTS].count, .labels = nullptr};
    request->columns = lists[TARGETS].numbers;
    request->count = lists[TARGETS].count;
    table_rows *read = into->read;
    if (!table_read(x, &plain, &read[INPUTS], error) ||
        !table_read(t, request, &read[TARGETS], error))
        return false;
    size_t x_rows = read[INPUTS].rows, t_rows = read[TARGETS].rows;
    if (x_rows != t_rows && x_rows + read[INPUTS].trailing == t_rows + read[TARGETS].trailing) {
        read[INPUTS].rows = read[TARGETS].rows = larger(x_rows, t_rows);
    } else if (x_rows != t_rows) {
        table_rows_compact(&read[INPUTS]);
        table_rows_compact(&read[TARGETS]);
    }
    return read[INPUTS].rows == read[TARGETS].rows ||
           REFUSE(error, "%s has %zu rows, but %s has %zu; each row of inputs needs its targets%s",
                  x->path, x_rows, t->path, t_rows,
                  x_rows + 1 == t_rows || t_rows + 1 == x_rows
                      ? ". If a header was misjudged, set data.header"
                      : "");
}

static table_view view_of(const table *from, const table_rows *read, size_t first,
                          const column_list *list)
{
    hebb_matrix values = hebb_view(read->values + first, read->rows, list->count, read->columns);
    return (table_view){values, read, from->path, list->numbers};
}

static bool read_tables(dataset *self, table *x, table *t, paired_rows *into, hebb_error *error)
{
    const data_files *files = &self->files;
    column_list *lists = into->columns;
    if (into == &self->main ? !choose_main(files, x, t, lists, error)
                            : !choose_test(self->main.columns, x, t, lists, error))
        return false;
    table_request request = {.labels = files->labels ? &self->labels : nullptr};
    if (x == t ? !read_together(x, &request, into, error)
               : !read_apart(x, t, &request, into, error))
        return false;
    into->x = view_of(x, &into->read[INPUTS], 0, &lists[INPUTS]);
    into->t = view_of(t, &into->read[x != t], x == t ? lists[INPUTS].count : 0, &lists[TARGETS]);
    return true;
}

bool dataset_read(dataset *self, paired_rows *into, notes *said, hebb_error *error)
{
    const data_files *files = &self->files;
    bool is_main = into == &self->main;
    const char *inputs = is_main ? files->inputs : files->test_inputs;
    const char *targets = is_main ? files->targets : files->test_targets;
    bool apart =
        targets && !is_same_file(inputs, targets) && (is_main || self->main.t.values.columns > 0);
    table x, t = {.file = -1};
    bool done = table_open(&x, inputs, files->header, files->missing, said, error) &&
                (!apart || table_open(&t, targets, files->header, files->missing, said, error)) &&
                read_tables(self, &x, apart ? &t : &x, into, error);
    table_close(&x);
    table_close(&t);
    return done;
}
