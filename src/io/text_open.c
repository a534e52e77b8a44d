/* Opens a text table: finds its layout, and keeps its width and names. */
#include "core/memory.h"
#include "io/layout.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

constexpr size_t SAMPLE_BYTES = 1 << 17;
constexpr size_t MIN_SAMPLE = 24;

static void take_sample(text_sample *sample, const record_reader *text)
{
    size_t bytes = 0;
    for (size_t r = 0; r < text->count && sample->count < SAMPLE_RECORDS; r++) {
        const record *line = &text->records[r];
        if (bytes > SAMPLE_BYTES && sample->count >= MIN_SAMPLE)
            return;
        if (!is_empty(line) && !is_comment(line)) {
            sample->of[sample->count++] = line;
            bytes += line->length;
        }
    }
}

/* The row names the columns from `first` on. */
static bool keep_names(table *self, const cells *row, size_t first, hebb_error *error)
{
    free(self->names);
    self->names = allocate(1, self->width * sizeof(char *) + row->stored + 1, error);
    if (!self->names)
        return false;
    char *store = memcpy(self->names + self->width, row->store, row->stored);
    for (size_t c = 0; c < self->width; c++) {
        bool named = c >= first && c - first < row->count;
        self->names[c] =
            store + (named ? (size_t)(row->of[c - first].text - row->store) : row->stored);
    }
    return true;
}

/* NumPy's savetxt and many loggers write the header as a comment. */
static bool take_commented_header(layout *self, hebb_error *error)
{
    table *into = self->into;
    if (into->first_record == 0 || !is_comment(&into->text.records[into->first_record - 1]))
        return true;
    record line = into->text.records[into->first_record - 1];
    size_t skipped = strspn(line.text, "# ");
    line.text += skipped;
    line.length -= skipped;
    cells *row = &self->sample.row;
    cells_split(row, &line, into->separator);
    if (row->count != into->width || row->malformed || cell_guess(row->of[0]) == CELL_NUMBER)
        return true;
    into->names_in_comment = true;
    return keep_names(into, row, 0, error);
}

/* Rows such as 7,5 are two columns, unless they are odd as pairs or lie below a single name. */
static bool check_pairs(const layout *self, hebb_error *error)
{
    table *into = self->into;
    if (into->separator != ',' || self->usual_count != 2 || into->names)
        return true;
    pair_reading reading = dialect_pairs(&self->sample, self->first);
    bool one_name = self->first > 0 && self->lines[self->first - 1].count == 1;
    into->may_be_one_column = reading != TWO_COLUMNS;
    if (reading == LIKELY_DECIMALS || (reading == MAYBE_DECIMALS && one_name))
        return REFUSE(error,
                      "%s:%zu: this may be two columns, or one with decimal commas; name both "
                      "columns in a header, or use decimal points",
                      into->path, self->sample.of[self->first]->line);
    return true;
}

static bool settle_width(layout *self, hebb_error *error)
{
    table *into = self->into;
    for (size_t r = self->first; r < self->sample.count && into->width < self->usual_count; r++)
        into->width =
            larger(into->width, smaller(layout_cells(self, r)->filled, self->usual_count));
    into->width = larger(into->width, 1);
    if (self->header == SIZE_MAX)
        return take_commented_header(self, error) && check_pairs(self, error);
    const cells *row = layout_cells(self, self->header);
    size_t line = self->sample.of[self->header]->line;
    if (row->malformed)
        return REFUSE(error, "%s:%zu: a quote is out of place in the header, or is never closed",
                      into->path, line);
    if (layout_omits_row_numbers(self, self->header))
        return keep_names(into, row, 1, error);
    if (row->count < into->width || row->filled > self->usual_count)
        return REFUSE(error,
                      "%s:%zu: the header has %zu names, but the rows have %zu cells; name each "
                      "column, quote any cell that holds the separator, or start a title with #",
                      into->path, line, row->filled, self->usual_count);
    into->width = larger(into->width, row->filled);
    return keep_names(into, row, 0, error);
}

static void note_skipped(const layout *self)
{
    const table *into = self->into;
    size_t above = smaller(self->header, self->first);
    if (above > 0)
        notes_add(into->notes, "%s: skipped %zu line%s of text above the table", into->path, above,
                  plural(above));
    if (self->header != SIZE_MAX && self->lines[self->header].numbers > 0 &&
        self->lines[self->header].words > 0)
        notes_add(into->notes, "%s:%zu: took this line as the header, though some of it is numbers",
                  into->path, self->sample.of[self->header]->line);
    if (above + 1 < self->first)
        notes_add(into->notes, "%s:%zu: skipped the words between the header and the first row",
                  into->path, self->sample.of[above + 1]->line);
}

static bool find_layout(layout *self, header_choice header, hebb_error *error)
{
    table *into = self->into;
    into->separator = dialect_separator(&self->sample, &self->usual_count);
    if (self->usual_count > MAX_TABLE_COLUMNS)
        return REFUSE(error, "%s: the table is past the limit of %d columns", into->path,
                      MAX_TABLE_COLUMNS);
    if (!(into->numeric = allocate(self->usual_count, sizeof(bool), error)))
        return false;
    layout_find(self, header);
    if (self->first == self->sample.count)
        return REFUSE(error, "%s: there are no rows of data below the header", into->path);
    const record *start = self->header == SIZE_MAX ? self->sample.of[self->first]
                                                   : self->sample.of[self->first - 1] + 1;
    into->first_record = (size_t)(start - into->text.records);
    note_skipped(self);
    return settle_width(self, error);
}

bool text_open(table *self, header_choice header, hebb_error *error)
{
    layout found = {.into = self, .header = SIZE_MAX};
    while (found.sample.count == 0) {
        if (!records_next(&self->text, error))
            return false;
        if (self->text.count == 0)
            return REFUSE(error, "%s: the file has no rows, or only comments", self->path);
        take_sample(&found.sample, &self->text);
    }
    bool done = find_layout(&found, header, error);
    cells_free(&found.sample.row);
    return found.sample.row.failed ? FAIL(error, "%s: out of memory", self->path) : done;
}

bool text_find_header(table *self, const char *const *names, size_t count, hebb_error *error)
{
    if (self->array.kind || (self->names && !self->names_in_comment))
        return true;
    cells row = {};
    cells_split(&row, &self->text.records[self->first_record], self->separator);
    bool found = row.count >= self->width && !row.malformed;
    for (size_t k = 0, c = 0; k < count && found; k++) {
        size_t tries = 0;
        for (; tries < self->width && strcasecmp(row.of[c].text, names[k]) != 0; tries++)
            c = (c + 1) % self->width;
        found = tries < self->width;
    }
    if (found)
        notes_add(self->notes, "%s:%zu: took this line as the header, since it holds the names",
                  self->path, self->text.records[self->first_record].line);
    self->first_record += found;
    self->names_in_comment &= !found;
    bool done = row.failed ? FAIL(error, "%s: out of memory", self->path)
                           : !found || keep_names(self, &row, 0, error);
    cells_free(&row);
    return done;
}
