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

/* Whether inputs are independent, with mean 0, and targets are the optimum's output plus noise. */
static inline bool is_white(const hebb_source *source)
{
    return source->independent && source->optimum && !source->input.binary;
}

/* The `anneal` for an error-correcting rule that starts with a step of 1 / mean x'x. A run of N
 * samples ends about anneal / 2N above the least squared error. */
static inline double settling_time(const hebb_source *source)
{
    bool exact = source->optimum && !source->input.binary && source->noise == 0;
    if (exact || source->patterns)
        return INFINITY;
    double when_white = 2 * ((double)source->inputs + 2);
    if (is_white(source))
        return when_white;
    /* Weak directions need time, so give them all that still lets the excess error vanish. */
    return fmax(when_white, pow(run_length(source), 2.0 / 3));
}

#endif
