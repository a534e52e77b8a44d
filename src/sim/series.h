/* One rule at one combination of the sweep, and all that was found about it. */
#ifndef SIM_SERIES_H
#define SIM_SERIES_H

#include "sim/metric.h"
#include "sim/run.h"
#include "sim/statistics.h"

/* What training adds to a series, besides its tallies. */
typedef struct {
    uint64_t diverged_at; /* 0 if no trial did */
    size_t undetermined;  /* weights, in the first trial at the end */
    tally start;          /* the lead metric before any training */
    uint64_t saved;       /* a checksum, if its weights were written when it finished */
    bool finished;
} outcome;

/* Outputs by inputs. With one trial, the mean is `first` and the variance is null. */
typedef struct {
    double *first, *mean, *variance;
} learned_weights;

typedef struct {
    const plugin *plugin;
    size_t rule; /* its position among the selected rules */
    size_t combination;
    axis_set axes; /* the swept keys that affect it */
    size_t group;  /* of series that share their samples */

    const source_type *source_type;
    const char *values; /* "continuous" or "binary" */
    hebb_source facts;  /* with null for its pointers */
    const char *advice; /* the source's, or null */
    run_plan plan;
    hebb_traits traits;
    hebb_setup setup; /* as used, with null for its source */
    bool automatic_rate;
    double stable_rate; /* or NAN */
    double baseline;    /* see source.baseline */
    double target;      /* run.target */
    saving save;

    metric_set metrics;
    metric lead;
    uint64_t *samples; /* at each of plan.checkpoints */
    size_t details;

    outcome outcome;
    tally *tallies; /* checkpoints by metrics, then the details; read them with the calls below */
    double *theory; /* checkpoints by metrics */
    bool best;      /* of its rule's series that did not diverge */
    learned_weights weights; /* null unless it is the best */
} series;

/* How many checkpoints its curves have: all, or those before it diverged. */
size_t series_length(const series *self);

/* Both are NAN throughout for a metric that the series lacks. */
estimate series_estimate(const series *self, metric which, size_t checkpoint);
double series_theory(const series *self, metric which, size_t checkpoint);

/* At the last checkpoint, or NAN if it diverged: the estimate, its mean, and the lead's theory. */
estimate series_final_estimate(const series *self, metric which);
double series_final(const series *self, metric which);
double series_final_theory(const series *self);

/* The mean of a detail over the trials: for patterns, the recall rate of each. */
double series_detail(const series *self, size_t index);

/* Where a metric that it has stands in `tallies` and `theory`, and how many such cells there are.
 */
size_t series_cell(const series *self, metric which, size_t checkpoint);
size_t series_curve_cells(const series *self);

/* The weights lie in one block of this many doubles, which the series takes over and later frees.
 */
size_t series_weight_doubles(const series *self);
void series_take_weights(series *self, double *block);
void series_drop_weights(series *self);

/* Its value on an axis of the sweep, or null if that key has no effect on it. */
const setting *series_swept(const series *self, const axis *axes, size_t index);

/* Its swept keys that have an effect, as "delta.rate=0.01, grid.rotation=30"; "" if none. */
void series_point(const series *self, const settings *all, char *text, size_t size);

#endif
