/* Facts about samples, kept up to date as more are added. */
#include "core/survey.h"

#include "core/matrix.h"

typedef struct {
    double least, most, ones, squares;
    double not_binary; /* how many values are none of -1, 0 and 1 */
    double zeros;
} summary;

HEBB_VECTORISED static summary summarise(const double *values, size_t count)
{
    double least = INFINITY, most = -INFINITY, ones = 0, not_binary = 0, zeros = 0;
#pragma omp simd reduction(min : least) reduction(max : most) reduction(+ : ones, not_binary, zeros)
    for (size_t k = 0; k < count; k++) {
        double value = values[k];
        least = value < least ? value : least;
        most = value > most ? value : most;
        ones += value == 1 ? 1 : 0;
        zeros += value == 0 ? 1 : 0;
        not_binary += value != 0 && fabs(value) != 1 ? 1 : 0;
    }
    return (summary){least, most, ones, dot(values, values, count), not_binary, zeros};
}

/* Binary is 0 and 1, or -1 and 1, but not all three. */
static hebb_range range_of(const double *values, size_t count)
{
    summary all = summarise(values, count);
    bool binary = all.not_binary == 0 && !(all.zeros > 0 && all.least < 0);
    return (hebb_range){all.least, all.most, all.squares / (double)count, binary,
                        all.ones / (double)count};
}

/* `share` is the added values' part of all so far. */
static void extend_range(hebb_range *range, hebb_range added, double share)
{
    if (share == 1)
        *range = added;
    bool any_zero = range->least == 0 || added.least == 0;
    range->least = fmin(range->least, added.least);
    range->most = fmax(range->most, added.most);
    range->binary = range->binary && added.binary && !(any_zero && range->least < 0);
    range->mean_square += share * (added.mean_square - range->mean_square);
    range->occupancy += share * (added.occupancy - range->occupancy);
}

/* Takes in all of `more` but the mean square of each input. */
static void extend_facts(hebb_source *facts, const hebb_source *more)
{
    facts->rows += more->rows;
    double share = (double)more->rows / (double)facts->rows;
    extend_range(&facts->input, more->input, share);
    extend_range(&facts->target, more->target, share);
    facts->max_norm2 = fmax(facts->max_norm2, more->max_norm2);
    facts->mean_norm2 = facts->top_eigenvalue = facts->input.mean_square * (double)facts->inputs;
    facts->noise = facts->kurtosis = NAN;
}

HEBB_VECTORISED static void add_squares(double *restrict sums, const double *x, size_t count)
{
    for (size_t j = 0; j < count; j++)
        sums[j] += x[j] * x[j];
}

void survey_add(hebb_source *facts, double *mean_square, const hebb_samples *samples)
{
    size_t n = facts->inputs, count = samples->count;
    if (count == 0)
        return;
    hebb_source more = {.rows = count, .input = range_of(samples->x, count * n)};
    if (samples->t)
        more.target = range_of(samples->t, count * facts->outputs);

    for (size_t j = 0; j < n; j++)
        mean_square[j] *= (double)facts->rows;
    for (const double *x = samples->x; x < samples->x + count * n; x += n) {
        add_squares(mean_square, x, n);
        more.max_norm2 = fmax(more.max_norm2, dot(x, x, n));
    }
    extend_facts(facts, &more);
    for (size_t j = 0; j < n; j++)
        mean_square[j] /= (double)facts->rows;
    facts->mean_square = mean_square;
}

void survey_join(hebb_source *facts, double *mean_square, const hebb_source *more)
{
    extend_facts(facts, more);
    double share = (double)more->rows / (double)facts->rows;
    for (size_t j = 0; j < facts->inputs; j++)
        mean_square[j] += share * (more->mean_square[j] - mean_square[j]);
    facts->mean_square = mean_square;
}
