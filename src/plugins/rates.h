/* What the built-in rules share in choosing their automatic rates. */
#ifndef PLUGINS_RATES_H
#define PLUGINS_RATES_H

#include <hebbsim/rule.h>

/* Replaces "auto", and leaves alone what the user set. */
static inline void suggest(double *setting, double value)
{
    if (isnan(*setting))
        *setting = value;
}

/* A scale that is safe to divide by. Where all values are 0, any scale will do. */
static inline double nonzero(double scale)
{
    return scale > 0 ? scale : 1;
}

/* The samples in a trial, or a usual number if they are not known. */
static inline double run_length(const hebb_source *source)
{
    return source->samples ? (double)source->samples : 1e5;
}

/* The `anneal` for an error-correcting rule that starts with a step of 1 / mean x'x. A run of N
 * samples ends about anneal / 2N above the least squared error. */
static inline double settling_time(const hebb_source *source)
{
    bool exact = source->optimum && !source->input.binary && source->noise == 0;
    if (exact || source->patterns)
        return INFINITY;
    double samples = run_length(source), shortest = 4 * ((double)source->inputs + 2);
    /* Take twice the time that the weakest direction needs, if the run has room for that. If that
     * time is not known, take as long as still lets the excess error vanish in long runs. */
    if (source->least_eigenvalue <= 0)
        return fmax(shortest, pow(samples, 2.0 / 3));
    double weakest = (source->mean_norm2 + 2 * source->top_eigenvalue) / source->least_eigenvalue;
    return fmin(2 * weakest, fmax(shortest, samples / 10));
}

/* The same for a rule that seeks principal components. The steps must add up to enough to part one
 * from a close second, and yet end small: the square root serves both. */
static inline double parting_time(const hebb_source *source)
{
    return sqrt(run_length(source) * (double)source->inputs) / 4;
}

#endif
