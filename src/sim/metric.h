/* The quantities that a run can report. */
#ifndef SIM_METRIC_H
#define SIM_METRIC_H

#include <stdint.h>

typedef enum {
    WEIGHT_ERROR,
    BIAS2,
    VARIANCE,
    TEST_ERROR,
    TRAIN_ERROR,
    ACCURACY,
    VAR_TARGET,
    VAR_OUTPUT,
    COV_TARGET_OUTPUT,
    UPDATE_VARIANCE,
    RECALL_RATE,
    BIT_ERROR,
    SPURIOUS_RATE,
    WEIGHT_NORM,
    ALIGNMENT,
    QUANTIZATION_ERROR,
    METRIC_COUNT,
} metric;

typedef uint32_t metric_set;

#define METRIC_BIT(which) ((metric_set)1 << (which))

static inline bool has_metric(metric_set set, metric which)
{
    return (set & METRIC_BIT(which)) != 0;
}

static inline unsigned metric_count(metric_set set)
{
    return (unsigned)__builtin_popcount(set);
}

extern const char *const metric_names[METRIC_COUNT]; /* as in curves.csv */

/* The metric that a series is judged by: the first that it has of weight_error, test_error,
 * train_error, bit_error, quantization_error, alignment and weight_norm. */
metric lead_metric(metric_set measured);

/* The value on a scale where less is better: 1 - alignment, and the other leads as they are. */
double metric_loss(metric lead, double value);

#endif
