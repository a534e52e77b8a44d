/* Rows are prepared as they are needed, so a table is held once, however many ways it is scaled. */
#include "io/prepare.h"
#include "core/matrix.h"
#include <string.h>

constexpr size_t LINES_AHEAD = 64;
constexpr size_t MOST_ROWS_AHEAD = 12;

/* Shuffled rows lie all over memory, so each line that is copied asks for one of a later row. */
INLINED void gather_columns(hebb_matrix from, size_t columns, const uint32_t *chosen, size_t count,
                            size_t width, double *restrict to)
{
    size_t ahead = smaller(pieces(LINES_AHEAD, pieces(columns, HEBB_LANES)), MOST_ROWS_AHEAD);
    for (size_t r = 0; r < count; r++, to += width) {
        const double *row = from.data + chosen[r] * from.row_step;
        const double *later = from.data + chosen[smaller(r + ahead, count - 1)] * from.row_step;
        size_t c = 0;
        to[width - 1] = 1;
        for (; c + HEBB_LANES <= columns; c += HEBB_LANES) {
            __builtin_prefetch(later + c);
#pragma omp simd
            for (size_t k = c; k < c + HEBB_LANES; k++)
                to[k] = row[k];
        }
        __builtin_prefetch(later + c);
        if (columns > 1)
            __builtin_prefetch(later + columns - 1);
        for (size_t part = HEBB_LANES / 2; part > 0; part /= 2)
            if (columns & part) {
                memcpy(to + c, row + c, part * sizeof *to);
                c += part;
            }
    }
}

/* A single target is common, and gets a loop of its own. */
TIGHT HEBB_VECTORISED static void gather(hebb_matrix from, const uint32_t *chosen, size_t count,
                                         size_t width, double *to)
{
    if (from.columns == 1)
        gather_columns(from, 1, chosen, count, width, to);
    else
        gather_columns(from, from.columns, chosen, count, width, to);
}

HEBB_VECTORISED static void recode_values(const preparation *steps, double *values, size_t count)
{
    double filler = steps->missing_as.value, threshold = steps->threshold.value;
    double off = steps->coding == CODING_SIGNS ? -1 : 0;
    if (steps->missing_as.given)
#pragma omp simd
        for (size_t k = 0; k < count; k++)
            values[k] = isnan(values[k]) ? filler : values[k];
    if (steps->threshold.given || steps->coding != CODING_AS_GIVEN) {
        threshold = steps->threshold.given ? threshold : 1;
#pragma omp simd
        for (size_t k = 0; k < count; k++)
            values[k] = values[k] >= threshold ? 1 : off;
    }
}

HEBB_VECTORISED static void scale_rows(const preparation *steps, double *rows, size_t count,
                                       size_t columns)
{
    const double *centres = steps->centres, *spreads = steps->spreads;
    for (size_t r = 0; r < count; r++) {
        double *row = rows + r * (columns + steps->bias);
        if (steps->scale == SCALE_STANDARD) {
#pragma omp simd
            for (size_t c = 0; c < columns; c++)
                row[c] = (row[c] - centres[c]) / spreads[c];
            continue;
        }
        double length = sqrt(dot(row, row, columns));
        length = length > 0 ? length : 1;
#pragma omp simd
        for (size_t c = 0; c < columns; c++)
            row[c] /= length;
    }
}

void prepare_rows(const preparation *steps, hebb_matrix from, const uint32_t *chosen, size_t count,
                  double *to)
{
    size_t width = from.columns + steps->bias;
    gather(from, chosen, count, width, to);
    recode_values(steps, to, count * width);
    if (steps->scale != SCALE_NONE)
        scale_rows(steps, to, count, from.columns);
    for (size_t r = 0; steps->bias && steps->threshold.given && r < count; r++)
        to[r * width + from.columns] = 1;
}

enum {
    SEEN_ZERO = 1,
    SEEN_MINUS = 2,
    SEEN_OTHER = 4
};

HEBB_VECTORISED static int64_t kinds_of_value(const double *values, size_t count, double filler)
{
    int64_t seen = 0;
#pragma omp simd reduction(| : seen)
    for (size_t k = 0; k < count; k++) {
        double value = isnan(values[k]) ? filler : values[k];
        seen |= value == 0 ? SEEN_ZERO : value == -1 ? SEEN_MINUS : value == 1 ? 0 : SEEN_OTHER;
    }
    return seen;
}

static bool is_binary(int64_t seen)
{
    return seen < (SEEN_ZERO | SEEN_MINUS);
}

bool prepare_check(const preparation *steps, const table_view *from, const uint32_t *chosen,
                   size_t count, hebb_error *error)
{
    if (steps->coding == CODING_AS_GIVEN || steps->threshold.given)
        return true;
    /* Either way of writing "off" may stand for a missing value. */
    double filler = fabs(steps->missing_as.value) == 1 || steps->missing_as.value == 0
                        ? 1
                        : steps->missing_as.value;
    int64_t seen = 0;
    for (size_t r = 0; r < count; r++) {
        const double *row = from->values.data + chosen[r] * from->values.row_step;
        int64_t more = seen | kinds_of_value(row, from->values.columns, filler);
        for (size_t c = 0; !is_binary(more); c++)
            if (!is_binary(seen |= kinds_of_value(&row[c], 1, filler)))
                return REFUSE(error,
                              "%s%s: column %zu holds %g, but " RULE_NEEDS " binary values: "
                              "all 0 and 1, or all -1 and 1",
                              from->path, row_place(from->read, chosen[r]).text,
                              from->columns[c] + 1, isnan(row[c]) ? filler : row[c]);
        seen = more;
    }
    return true;
}

bool any_missing(const double *values, size_t count)
{
    return isnan(dot(values, values, count));
}
