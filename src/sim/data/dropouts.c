/* A value is suspect if loggers are known to use it, and it lies far from the rest of its column.
 */
#include "sim/data/dropouts.h"

#include "core/memory.h"

constexpr size_t LOOKED_AT = 1 << 17; /* values, in rows spread over the table */
constexpr size_t FAR = 2;             /* times the range of the rest */

/* The small ones count only below 0, since a pixel may well be 200. */
static bool is_usual_mark(double value)
{
    static const double sizes[] = {99,   99.9,  200,   999,   999.25, 999.9,
                                   9999, 32767, 32768, 65535, 99999,  999999};
    for (size_t k = 0; (value <= -99 || value >= 999) && k < COUNT_OF(sizes); k++)
        if (fabs(value) == sizes[k])
            return true;
    return false;
}

/* Returns the place in `rows` of a suspect value, or `count`. */
static size_t find_mark(const table_view *from, size_t column, const uint32_t *rows, size_t count)
{
    const double *values = from->values.data + column;
    size_t stride = from->values.row_step, step = pieces(count * from->values.columns, LOOKED_AT);
    size_t found = count;
    double least = INFINITY, most = -INFINITY, mark = 0;
    for (size_t r = 0; r < count; r += step) {
        double value = values[rows[r] * stride];
        if (fabs(value) > fabs(mark) && is_usual_mark(value)) {
            mark = value;
            found = r;
        }
    }
    for (size_t r = 0; found < count && r < count; r += step) {
        double value = values[rows[r] * stride];
        least = value != mark && value < least ? value : least;
        most = value != mark && value > most ? value : most;
    }
    return most > least && fmax(least - mark, mark - most) > FAR * (most - least) ? found : count;
}

void note_dropouts(const table_view *from, const uint32_t *rows, size_t count, notes *said)
{
    for (size_t c = 0; c < from->values.columns; c++) {
        size_t r = find_mark(from, c, rows, count);
        if (r == count)
            continue;
        double mark = from->values.data[rows[r] * from->values.row_step + c];
        notes_add(said,
                  "%s%s: column %zu holds %g, far from its other values; if that marks a missing "
                  "reading, set data.missing = %g",
                  from->path, row_place(from->read, rows[r]).text, from->columns[c] + 1, mark,
                  mark);
        return;
    }
}
