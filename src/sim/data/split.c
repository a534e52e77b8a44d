/* Sorts a dataset's rows into those for training, those for testing and those dropped. */
#include "core/memory.h"
#include "sim/data/data.h"
#include <stdio.h>

/* Where the first value that is missing from a row lies. */
static void locate_gap(const paired_rows *from, size_t row, char *text, size_t size)
{
    bool in_targets =
        from->states[row] == ROW_UNLABELLED ||
        !any_missing(from->x.values.data + row * from->x.values.row_step, from->x.values.columns);
    const table_view *side = in_targets ? &from->t : &from->x;
    size_t c = 0;
    while (c + 1 < side->values.columns &&
           !isnan(side->values.data[row * side->values.row_step + c]))
        c++;
    snprintf(text, size, "%s%s, column %zu", side->path, row_place(side->read, row).text,
             side->columns[c] + 1);
}

static bool keep_usable(const data_samples *self, const paired_rows *from, row_set *into,
                        notes *said, hebb_error *error)
{
    size_t rows = from->x.values.rows, dropped = 0, filled = 0, first_dropped = 0;
    *into = (row_set){from, .rows = reserve(rows, sizeof(uint32_t), error)};
    if (!into->rows)
        return false;
    for (size_t r = 0; r < rows; r++) {
        row_state state = from->states[r];
        bool mended = state == ROW_GAPS && self->inputs.missing_as.given;
        filled += mended;
        if (state == ROW_WHOLE || mended)
            into->rows[into->count++] = (uint32_t)r;
        else if (state != ROW_EMPTY && dropped++ == 0)
            first_dropped = r;
    }
    if (filled > 0)
        notes_add(said, "%s: put %g for the missing values in %zu row%s", from->x.path,
                  self->inputs.missing_as.value, filled, plural(filled));
    char place[sizeof error->message / 2] = "";
    if (dropped > 0)
        locate_gap(from, first_dropped, place, sizeof place);
    if (into->count == 0)
        return REFUSE(error,
                      "%s: every row has a missing value; choose other columns, or set "
                      "data.missing_as",
                      dropped ? place : from->x.path);
    if (dropped > 0)
        notes_add(said, "dropped %zu of %zu rows for missing values; the first is at %s", dropped,
                  dropped + into->count, place);
    if (prepare_check(&self->inputs, &from->x, into->rows, into->count, error) &&
        prepare_check(&self->config->targets, &from->t, into->rows, into->count, error))
        return true;
    hebb_error cause = *error;
    return REFUSE(error, "%s. data.threshold makes any values binary", cause.message);
}

static bool hold_out(const data_config *config, row_set *train, row_set *test, hebb_error *error)
{
    size_t rows = train->count, held = (size_t)llround(config->holdout * (double)rows);
    if (held == 0 || held == rows)
        return REFUSE(error, "data.holdout: %g of %zu row%s leaves none for %s", config->holdout,
                      rows, plural(rows), held ? "training; lower it" : "testing; raise it");
    *test = (row_set){train->of, .rows = reserve(held, sizeof(uint32_t), error)};
    if (!test->rows)
        return false;
    train->count = 0;
    for (size_t k = 0; k < rows; k++) {
        size_t rank =
            config->split_last ? k : stream_shuffle(&config->seeding, FOR_SPLIT, 0, rows, k);
        row_set *into = rank < rows - held ? train : test;
        into->rows[into->count++] = train->rows[k];
    }
    return true;
}

bool data_split(data_samples *self, notes *said, hebb_error *error)
{
    const data_config *config = self->config;
    if (!keep_usable(self, &self->data->main, &self->sets[TRAIN], said, error))
        return false;
    if (config->files.test_inputs)
        return keep_usable(self, &self->data->test, &self->sets[TEST], said, error);
    return config->holdout == 0 || hold_out(config, &self->sets[TRAIN], &self->sets[TEST], error);
}
