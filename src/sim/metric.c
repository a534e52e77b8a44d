/* The names of the metrics, and which one leads. */
#include "sim/metric.h"

#include "core/memory.h"

const char *const metric_names[METRIC_COUNT] = {
    [WEIGHT_ERROR] = "weight_error",
    [BIAS2] = "bias2",
    [VARIANCE] = "variance",
    [TEST_ERROR] = "test_error",
    [TRAIN_ERROR] = "train_error",
    [ACCURACY] = "accuracy",
    [VAR_TARGET] = "var_target",
    [VAR_OUTPUT] = "var_output",
    [COV_TARGET_OUTPUT] = "cov_target_output",
    [UPDATE_VARIANCE] = "update_variance",
    [RECALL_RATE] = "recall_rate",
    [BIT_ERROR] = "bit_error",
    [SPURIOUS_RATE] = "spurious_rate",
    [WEIGHT_NORM] = "weight_norm",
    [ALIGNMENT] = "alignment",
    [QUANTIZATION_ERROR] = "quantization_error",
};

metric lead_metric(metric_set measured)
{
    static const metric order[] = {WEIGHT_ERROR, TEST_ERROR,         TRAIN_ERROR,
                                   BIT_ERROR,    QUANTIZATION_ERROR, ALIGNMENT};
    for (size_t k = 0; k < COUNT_OF(order); k++)
        if (has_metric(measured, order[k]))
            return order[k];
    return WEIGHT_NORM;
}

double metric_loss(metric lead, double value)
{
    return lead == ALIGNMENT ? 1 - value : value;
}
