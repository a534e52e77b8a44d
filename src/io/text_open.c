/* Finds a text table's header and first row among titles, comments and rows of units. */
#include "core/memory.h"
#include "io/dialect.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    SAMPLE_BYTES = 1 << 17,
    MIN_SAMPLE = 24,
    COMPARED_NAMES = 64
};

/* What one record of the sample holds. */
typedef struct {
    size_t count, filled, numbers;
    size_t words, gaps; /* text and missing values, in columns that are mostly numbers */
} outline;

typedef struct {
    table *into;
    text_sample sample;
    size_t usual_count;
    bool any_numbers;
    outline lines[SAMPLE_RECORDS];
    size_t header; /* SIZE_MAX if there is none */
    size_t first;  /* of the data */
} layout;

static const cells *split(layout *self, size_t index)
{
    cells_split(&self->sample.row, self->sample.of[index], self->into->separator);
    return &self->sample.row;
}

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

/* Marks the columns that hold a number in some record from `first` on. */
static void find_numeric(layout *self, size_t first, bool *numeric)
{
    memset(numeric, 0, self->usual_count);
    size_t found = 0;
    for (size_t r = first; r < self->sample.count && found < self->usual_count; r++) {
        const cells *row = split(self, r);
        for (size_t c = 0; c < smaller(row->count, self->usual_count); c++) {
            if (numeric[c])
                continue;
            cell_kind kind = cell_guess(row->of[c]);
            numeric[c] = kind == CELL_NUMBER || kind == CELL_TRUTH || cell_is_dressed(row->of[c]);
            found += numeric[c];
        }
    }
    self->any_numbers = found > 0;
}

static outline outline_of(layout *self, size_t index, const bool *numeric)
{
    const cells *row = split(self, index);
    outline line = {.count = row->count, .filled = row->filled, .words = row->malformed};
    for (size_t c = 0; c < row->count; c++) {
        cell_kind kind = cell_guess(row->of[c]);
        bool wants_number = c < self->usual_count && numeric[c];
        line.numbers += kind == CELL_NUMBER || cell_is_dressed(row->of[c]);
        line.words += wants_number && kind == CELL_TEXT;
        line.gaps += wants_number && kind == CELL_MISSING;
    }
    return line;
}

static bool fits(const layout *self, const outline *line)
{
    return line->count >= self->usual_count && line->filled <= self->usual_count;
}

static bool next_to(const layout *self, size_t index)
{
    return self->sample.of[index] + 1 == self->sample.of[index + 1];
}

static size_t distinct_names(layout *self, size_t index)
{
    const cells *row = split(self, index);
    size_t distinct = 0;
    for (size_t c = 0; c < smaller(row->count, COMPARED_NAMES); c++) {
        bool fresh = row->of[c].length > 0;
        for (size_t other = 0; other < c && fresh; other++)
            fresh = strcmp(row->of[other].text, row->of[c].text) != 0;
        distinct += fresh;
    }
    return distinct;
}

static bool is_title(const layout *self, size_t index)
{
    const outline *line = &self->lines[index];
    if (line->numbers == line->filled || (self->usual_count == 1 && line->count == 1))
        return false;
    if (self->into->separator == ' ')
        return line->count != self->usual_count && 2 * line->numbers < line->count;
    return (line->filled == 1 && (line->words > 0 || !fits(self, line)) &&
            (line->count == 1 || self->usual_count > 2)) ||
           (!fits(self, line) && line->numbers == 0 && index + 1 < self->sample.count &&
            !next_to(self, index));
}

/* Below a header, a line with any number is a row, however faulty. */
static bool may_be_header(const layout *self, const outline *line)
{
    return line->words > line->numbers && (line->numbers == 0 || self->header == SIZE_MAX);
}

/* The header is the last line of words above the first full row, or the line above that if it
 * names more columns, as when units follow the names. */
static void find_header(layout *self, const bool *numeric)
{
    for (size_t r = 0; r < self->sample.count; r++) {
        const outline *line = &self->lines[r];
        self->lines[r] = outline_of(self, r, numeric);
        if (fits(self, line) && line->words + line->gaps == 0 && self->any_numbers)
            break;
        if (self->first == r && is_title(self, r))
            self->first++;
        else if (may_be_header(self, line) && !is_title(self, r))
            self->header = r;
        if (fits(self, line) && line->numbers > 1 && r + 1 >= self->sample.count / 2)
            break;
    }
    if (self->header == SIZE_MAX)
        return;
    self->first = self->header + 1;
    for (size_t r = self->header; r-- > 0 && next_to(self, r) && self->usual_count > 1;)
        if (self->lines[r].numbers == 0 && fits(self, &self->lines[r]) &&
            distinct_names(self, r) >= distinct_names(self, self->header))
            self->header = r;
}

/* Whether a row counts 0, 1, 2 and so on, as pandas heads columns that have no names. */
static bool counts_up(const cells *row)
{
    size_t skipped = row->count > 0 && row->of[0].length == 0;
    for (size_t c = skipped; c < row->count; c++) {
        char *end = NULL;
        if (strtoul(row->of[c].text, &end, 10) != c - skipped || *end || !row->of[c].length)
            return false;
    }
    return row->count > 1;
}

/* Whether a row is so unlike a count that a count above it must be a header. */
static bool is_unlike_count(const cells *row)
{
    size_t fractions = 0, steps = 0;
    for (size_t c = 0; c < row->count; c++) {
        fractions += strpbrk(row->of[c].text, ".,") != NULL;
        steps += c > 0 && strtod(row->of[c].text, NULL) > strtod(row->of[c - 1].text, NULL);
    }
    return (row->count > 2 && fractions == row->count) ||
           (row->count >= 8 && steps + 1 < row->count);
}

/* For a first row that has no words above numbers. */
static bool first_row_is_header(layout *self)
{
    if (self->first + 1 >= self->sample.count)
        return !self->any_numbers;
    const record *line = self->sample.of[self->first];
    if (!self->any_numbers) {
        for (size_t r = self->first + 1; r < self->sample.count; r++)
            if (self->sample.of[r]->length == line->length &&
                memcmp(self->sample.of[r]->text, line->text, line->length) == 0)
                return false;
        return true;
    }
    if (!counts_up(split(self, self->first)))
        return false;
    bool indexed = self->sample.row.of[0].length == 0;
    bool header = indexed || is_unlike_count(split(self, self->first + 1));
    if (!indexed)
        notes_add(
            self->into->notes,
            "%s:%zu: this row counts from 0, and is read as %s; data.header = %s changes that",
            self->into->path, line->line, header ? "a header" : "data", header ? "false" : "true");
    return header;
}

static bool keep_names(table *self, const cells *row, hebb_error *error)
{
    free(self->names);
    self->names = allocate(1, self->width * sizeof(char *) + row->stored + 1, error);
    if (!self->names)
        return false;
    char *store = memcpy(self->names + self->width, row->store, row->stored);
    for (size_t c = 0; c < self->width; c++)
        self->names[c] =
            store + (c < row->count ? (size_t)(row->of[c].text - row->store) : row->stored);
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
    return keep_names(into, row, error);
}

/* One name above rows such as 7,5 may be a title, or the header of decimal commas. */
static bool may_be_one_column(layout *self)
{
    if (self->into->separator != ',' || self->usual_count != 2 || self->first == 0 ||
        self->lines[self->first - 1].count != 1)
        return false;
    for (size_t r = self->first; r < self->sample.count; r++) {
        const record *line = self->sample.of[r];
        if (strspn(line->text + 1, "0123456789,") + 1 < line->length)
            return false;
    }
    return true;
}

static bool settle_width(layout *self, hebb_error *error)
{
    table *into = self->into;
    for (size_t r = self->first; r < self->sample.count && into->width < self->usual_count; r++)
        into->width = larger(into->width, smaller(split(self, r)->filled, self->usual_count));
    into->width = larger(into->width, 1);
    if (self->header == SIZE_MAX && may_be_one_column(self))
        return REFUSE(error,
                      "%s:%zu: this may be two columns, or one with decimal commas; name both "
                      "columns in a header, or use decimal points",
                      into->path, self->sample.of[self->first]->line);
    if (self->header == SIZE_MAX)
        return take_commented_header(self, error);
    const cells *row = split(self, self->header);
    size_t line = self->sample.of[self->header]->line;
    if (row->malformed)
        return REFUSE(error, "%s:%zu: a quote is out of place in the header, or is never closed",
                      into->path, line);
    if (row->count < into->width || row->filled > self->usual_count)
        return REFUSE(error,
                      "%s:%zu: the header has %zu names, but the rows have %zu cells; name each "
                      "column, quote any cell that holds the separator, or start a title with #",
                      into->path, line, row->filled, self->usual_count);
    into->width = larger(into->width, row->filled);
    return keep_names(into, row, error);
}

static void note_skipped(const layout *self)
{
    const table *into = self->into;
    size_t above = smaller(self->header, self->first);
    if (above > 0)
        notes_add(into->notes, "%s: skipped %zu line%s of text above the table", into->path, above,
                  above == 1 ? "" : "s");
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
    find_numeric(self, self->sample.count / 2, into->numeric);
    if (header != HEADER_ABSENT)
        find_header(self, into->numeric);
    if (self->first == self->sample.count && !self->any_numbers && self->header == SIZE_MAX)
        self->first = 0;
    if (self->header == SIZE_MAX && self->first < self->sample.count &&
        (header == HEADER_AUTO ? first_row_is_header(self) : header == HEADER_PRESENT))
        self->header = self->first++;
    if (self->first == self->sample.count)
        return REFUSE(error, "%s: there are no rows of data below the header", into->path);
    const record *above = self->first > 0 ? self->sample.of[self->first - 1] : NULL;
    const record *start = self->header == SIZE_MAX ? self->sample.of[self->first] : above + 1;
    into->first_record = (size_t)(start - into->text.records);
    find_numeric(self, self->first, into->numeric);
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
    cells row = {0};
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
                           : !found || keep_names(self, &row, error);
    cells_free(&row);
    return done;
}
