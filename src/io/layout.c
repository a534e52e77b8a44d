/* Judges the first lines of a table by the columns in which the later ones hold numbers. */
#include "io/layout.h"
#include "core/memory.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t COMPARED_NAMES = 64;

/* Marks the columns that hold a number in some record from `first` on. */
static void find_numeric(layout *self, size_t first, bool *numeric)
{
    memset(numeric, 0, self->usual_count);
    size_t found = 0;
    for (size_t r = first; r < self->sample.count && found < self->usual_count; r++) {
        const cells *row = layout_cells(self, r);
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
    const cells *row = layout_cells(self, index);
    outline line = {.count = row->count, .filled = row->filled, .words = row->malformed};
    for (size_t c = 0; c < row->count; c++) {
        cell_kind kind = is_marker(self->into, row->of[c]) && isnan(self->into->marker)
                             ? CELL_MISSING
                             : cell_guess(row->of[c]);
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
    const cells *row = layout_cells(self, index);
    size_t distinct = 0;
    for (size_t c = 0; c < smaller(row->count, COMPARED_NAMES); c++) {
        bool fresh = row->of[c].length > 0;
        for (size_t other = 0; other < c && fresh; other++)
            fresh = strcmp(row->of[other].text, row->of[c].text) != 0;
        distinct += fresh;
    }
    return distinct;
}

bool layout_omits_row_numbers(const layout *self, size_t index)
{
    if (self->lines[index].count + 1 != self->usual_count || self->usual_count < 3 ||
        index + 2 >= self->sample.count)
        return false;
    unsigned long expected = 0;
    for (size_t r = index + 1; r < self->sample.count; r++, expected++) {
        char *start = self->sample.of[r]->text + strspn(self->sample.of[r]->text, "\" "),
             *end = nullptr;
        unsigned long number = strtoul(start, &end, 10);
        expected += r == index + 1 && number == 1;
        if (end == start || number != expected || (*end != '"' && *end != self->into->separator))
            return false;
    }
    return true;
}

static bool is_title(const layout *self, size_t index)
{
    const outline *line = &self->lines[index];
    if (line->numbers == line->filled || (self->usual_count == 1 && line->count == 1) ||
        layout_omits_row_numbers(self, index))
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
        char *end = nullptr;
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
        fractions += strpbrk(row->of[c].text, ".,") != nullptr;
        steps += c > 0 && strtod(row->of[c].text, nullptr) > strtod(row->of[c - 1].text, nullptr);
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
    if (!counts_up(layout_cells(self, self->first)))
        return false;
    bool indexed = self->sample.row.of[0].length == 0;
    bool header = indexed || is_unlike_count(layout_cells(self, self->first + 1));
    /* Two columns of 0 and 1 are everyday data. */
    if (!indexed && self->usual_count > 2)
        notes_add(
            self->into->notes,
            "%s:%zu: this row counts from 0, and is read as %s; data.header = %s changes that",
            self->into->path, line->line, header ? "a header" : "data", header ? "false" : "true");
    return header;
}

void layout_find(layout *self, header_choice header)
{
    table *into = self->into;
    find_numeric(self, self->sample.count / 2, into->numeric);
    if (header != HEADER_ABSENT)
        find_header(self, into->numeric);
    if (self->first == self->sample.count && !self->any_numbers && self->header == SIZE_MAX)
        self->first = 0;
    if (self->header == SIZE_MAX && self->first < self->sample.count &&
        (header == HEADER_AUTO ? first_row_is_header(self) : header == HEADER_PRESENT))
        self->header = self->first++;
    find_numeric(self, self->first, into->numeric);
}
