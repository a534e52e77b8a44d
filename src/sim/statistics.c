/* Running means (Welford, 1962) and Student's intervals. */
#include "sim/statistics.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

void tally_add(tally *sums, double value)
{
    if (isnan(value))
        return;
    double gap = value - sums->mean;
    sums->count++;
    sums->mean += gap / sums->count;
    sums->squares += gap * (value - sums->mean);
}

/* GSL finds a quantile by iteration, and a table asks for the same two over and over. */
double student_975(size_t freedom)
{
    constexpr size_t SLOTS = 61;
    static thread_local struct {
        size_t freedom;
        double quantile;
    } known[SLOTS];
    size_t slot = freedom % SLOTS;
    if (known[slot].freedom != freedom) {
        known[slot].freedom = freedom;
        known[slot].quantile = gsl_cdf_tdist_Pinv(0.975, (double)freedom);
    }
    return known[slot].quantile;
}

estimate tally_estimate(const tally *sums)
{
    size_t n = (size_t)sums->count;
    if (n < 2)
        return (estimate){n, n == 1 ? sums->mean : NAN, NAN, NAN, NAN};
    double sd = sqrt(sums->squares / (sums->count - 1));
    double reach = student_975(n - 1) * sd / sqrt(sums->count);
    return (estimate){n, sums->mean, sd, sums->mean - reach, sums->mean + reach};
}
