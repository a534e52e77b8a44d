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

/* `share` is the new values' part of all so far. */
static void extend_range(hebb_range *range, const double *values, size_t count, double share)
{
    summary added = summarise(values, count);
    if (share == 1)
        *range = (hebb_range){INFINITY, -INFINITY, .binary = true};
    /* Binary is 0 and 1, or -1 and 1, but not all three. */
    bool any_zero = added.zeros > 0 || (share < 1 && range->least == 0);
    range->least = fmin(range->least, added.least);
    range->most = fmax(range->most, added.most);
    range->binary = range->binary && added.not_binary == 0 && !(any_zero && range->least < 0);
    range->mean_square += share * (added.squares / (double)count - range->mean_square);
    range->occupancy += share * (added.ones / (double)count - range->occupancy);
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
    facts->rows += count;
    double rows = (double)facts->rows, share = (double)count / rows;

    for (size_t j = 0; j < n; j++)
        mean_square[j] *= rows - (double)count;
    for (const double *x = samples->x; x < samples->x + count * n; x += n) {
        add_squares(mean_square, x, n);
        facts->max_norm2 = fmax(facts->max_norm2, dot(x, x, n));
    }
    for (size_t j = 0; j < n; j++)
        mean_square[j] /= rows;

    extend_range(&facts->input, samples->x, count * n, share);
    if (samples->t)
        extend_range(&facts->target, samples->t, count * facts->outputs, share);
    facts->mean_square = mean_square;
    facts->mean_norm2 = facts->top_eigenvalue = facts->input.mean_square * (double)n;
    facts->noise = facts->kurtosis = NAN;
}
