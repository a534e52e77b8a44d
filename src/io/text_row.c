/* A record of plain numbers is read in one sweep. Any other goes through libcsv, cell by cell. */
#include "io/text_row.h"
#include "core/memory.h"
#include "io/decimal.h"
#include <math.h>
#include <string.h>

static inline const char *skip_spaces(const char *p, const char *end)
{
    while (p < end && *p == ' ')
        p++;
    return p;
}

/* Passes over a cell that is not wanted as a number. Null if it is not plain. */
static inline const char *skip_cell(const char *p, const char *end, char separator)
{
    for (; p < end && *p != separator; p++)
        if (*p == '"' || *p == '\t' || *p == '\0')
            return nullptr;
    return p;
}

static bool read_plain(const row_format *format, const record *line, double *values, cell *label)
{
    const char *p = line->text, *end = p + line->length;
    const char separator = format->from->separator, mark = format->mark;
    const size_t width = format->from->width;
    if (mark == separator)
        return false;
    for (size_t c = 0;; c++) {
        const char *start = skip_spaces(p, end);
        if (format->numbers[c]) {
            p = decimal_read(start, end, mark, &values[c]);
            if (!p || fabs(values[c]) > MAX_MAGNITUDE)
                return false;
        } else if (!(p = skip_cell(start, end, separator)) || (p == start && separator == ' ')) {
            return false;
        } else if (c == format->label_column) {
            *label = (cell){start, (size_t)(p - start)};
        }
        if (c + 1 == width)
            return skip_spaces(p + (p < end && *p == separator), end) == end;
        if (p == end || *p++ != separator)
            return false;
    }
}

/* What would mend a cell that is not a number. */
static const char *remedy(const row_format *format, size_t column, cell text)
{
    if (!is_utf8(text.text) || strlen(text.text) < text.length)
        return "save the file as UTF-8";
    if (format->from->names && strcmp(text.text, format->from->names[column]) == 0)
        return "the header is repeated here, as where logs are joined, so remove this line";
    if (cell_guess(text) == CELL_NUMBER)
        return format->mark == '.'
                   ? "other cells have decimal points, so use those, and no thousands separators"
                   : "other cells have decimal commas, so use those, and no thousands separators";
    if (strpbrk(text.text, "0123456789") && text.text[0] != '#')
        return "write it as in -1234.5, with no unit or thousands separator, "
               "or choose other columns";
    if (!format->from->numeric[column])
        return "a column of words can be data.labels, but neither an input nor a target";
    return "mend the cell, name it in data.missing, or choose other columns";
}

static bool read_number(const row_format *format, size_t column, cell text, double *value,
                        hebb_error *error)
{
    cell_kind kind = cell_read(text, format->mark, value);
    if (is_marker(format->from, text) || *value == format->from->marker)
        *value = NAN;
    else if (kind == CELL_TEXT)
        return REFUSE(error, "'%s' is not a finite number; %s",
                      excerpt_of(text.text, text.length).text, remedy(format, column, text));
    if (fabs(*value) > MAX_MAGNITUDE)
        return REFUSE(error, "'%s' is past the limit of %g",
                      excerpt_of(text.text, text.length).text, MAX_MAGNITUDE);
    return true;
}

static bool read_any(const row_format *format, const record *line, cells *row, double *values,
                     cell *label, hebb_error *error)
{
    const table *from = format->from;
    cells_split(row, line, from->separator);
    if (row->failed)
        return FAIL(error, "out of memory");
    if (row->malformed)
        return REFUSE(error,
                      "%s: a quote is out of place, or is never closed; put the whole cell in "
                      "quotes, and double those inside it",
                      column_place(from, row->count).text);
    if (row->count < from->width || row->filled > from->width)
        return REFUSE(error,
                      "the row '%s' has %zu cell%s, but the table has %zu; mend it, or "
                      "start it with # to skip it",
                      excerpt_of(line->text, line->length).text, row->count, plural(row->count),
                      from->width);
    for (size_t c = 0; c < from->width; c++)
        if (format->numbers[c] && !read_number(format, c, row->of[c], &values[c], error))
            return LOCATE(error, "%s", column_place(from, c).text);
    if (format->label_column < from->width) {
        cell text = row->of[format->label_column];
        *label = (cell){memcpy(line->text, text.text, text.length), text.length};
    }
    return true;
}

/* Here case matters, for Na may well be a class. */
static bool is_missing_label(const row_format *format, cell label)
{
    static const char *const words[] = {"NA", "NaN", "nan", "N/A", "n/a", "#N/A"};
    for (size_t k = 0; k < COUNT_OF(words); k++)
        if (strlen(words[k]) == label.length && memcmp(words[k], label.text, label.length) == 0)
            return true;
    double value = 0;
    const char *end = label.text + label.length;
    return is_marker(format->from, label) ||
           (decimal_read(label.text, end, format->mark, &value) == end &&
            value == format->from->marker);
}

bool row_read(const row_format *format, const record *line, cells *room, double *values,
              cell *label, hebb_error *error)
{
    *label = (cell){"", 0};
    if (!read_plain(format, line, values, label) &&
        !read_any(format, line, room, values, label, error))
        return LOCATE(error, "%s:%zu", format->from->path, line->line);
    while (label->length > 0 && label->text[label->length - 1] == ' ')
        label->length--;
    if (label->length > 0 && is_missing_label(format, *label))
        label->length = 0;
    return true;
}
