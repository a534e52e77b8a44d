/* What is measured at checkpoints. A new measure is one file, and one line in a source's list. */
#ifndef SIM_MEASURE_H
#define SIM_MEASURE_H

#include "sim/source.h"

/* What a measure can count on while it serves a group of series that share their samples. */
typedef struct {
    const source *from;
    const run_plan *plan;
    double option;     /* the number that `offers` left, such as a count of test samples */
    const void *fixed; /* what `open` returned */
} measuring;

/* One network at one checkpoint. */
typedef struct {
    stream from; /* its trial */
    const void *trial_work;
    const hebb_traits *traits;
    uint64_t seen;
    const double *weights; /* outputs by inputs */
    metric_set wanted;     /* the rest may be skipped */
    double *details;       /* source.details numbers to fill at the last checkpoint, else null */
} observation;

/* The two networks of a pair at one checkpoint, and each one's values[metric]. */
typedef struct {
    const double *weights[2], *values[2];
} observed_pair;

/* Only `offers` and one of the `take` calls are required. Those that return bool return false if
 * memory ran out. All but `offers` and `open` run on many threads at once, and may use team_for.
 * No number may depend on the threads, or on which other series are in the group. */
struct measure {
    /* The metrics that it gives for such a rule, if any. It may leave one number in `option`. */
    metric_set (*offers)(settings_view *view, const source *from, const run_plan *plan,
                         const hebb_traits *traits, double *option);

    /* Work done once for a source, after checking the memory. The result is released with free().
     */
    void *(*open)(const source *from, hebb_error *error);

    /* Work done once for a trial, such as drawing its test samples, into memory that is not
     * zeroed. It is done again after a resume. */
    size_t (*trial_bytes)(const measuring *with);
    bool (*begin_trial)(const measuring *with, stream from, void *trial_work);

    /* The most scratch that one thread asks of team_for, for the memory estimate. */
    size_t (*scratch_bytes)(const measuring *with);

    /* These fill values[metric]. One left NAN is undefined there. */
    bool (*take)(const measuring *with, const observation *of, double *values);
    void (*take_pair)(const measuring *with, const observed_pair *of, double *values);

    /* Fills in what the rule's own theory implies for its metrics. */
    void (*expect)(const measuring *with, hebb_theory theory, double *values);
};

/* For any source: weight_norm, alignment and quantization_error of rules without targets. */
extern const measure norm_measure, alignment_measure, quantization_measure;

#endif
