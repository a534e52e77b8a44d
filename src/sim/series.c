/* Reads a series' tallies. */
#include "sim/series.h"

#include <stdio.h>
#include <stdlib.h>

size_t series_length(const series *self)
{
    size_t length = self->plan.checkpoints;
    while (self->outcome.diverged_at && length > 0 &&
           self->samples[length - 1] >= self->outcome.diverged_at)
        length--;
    return length;
}

size_t series_cell(const series *self, metric which, size_t checkpoint)
{
    return checkpoint * metric_count(self->metrics) +
           metric_count(self->metrics & (METRIC_BIT(which) - 1));
}

size_t series_curve_cells(const series *self)
{
    return self->plan.checkpoints * metric_count(self->metrics);
}

estimate series_estimate(const series *self, metric which, size_t checkpoint)
{
    if (!has_metric(self->metrics, which))
        return tally_estimate(&(tally){});
    return tally_estimate(&self->tallies[series_cell(self, which, checkpoint)]);
}

double series_theory(const series *self, metric which, size_t checkpoint)
{
    if (!has_metric(self->metrics, which))
        return NAN;
    return self->theory[series_cell(self, which, checkpoint)];
}

estimate series_final_estimate(const series *self, metric which)
{
    if (self->outcome.diverged_at)
        return (estimate){.mean = NAN, .sd = NAN, .low = NAN, .high = NAN};
    return series_estimate(self, which, self->plan.checkpoints - 1);
}

double series_final(const series *self, metric which)
{
    return series_final_estimate(self, which).mean;
}

double series_final_theory(const series *self)
{
    if (self->outcome.diverged_at)
        return NAN;
    return series_theory(self, self->lead, self->plan.checkpoints - 1);
}

double series_detail(const series *self, size_t index)
{
    if (self->outcome.diverged_at)
        return NAN;
    return tally_estimate(&self->tallies[series_curve_cells(self) + index]).mean;
}

const setting *series_swept(const series *self, const axis *axes, size_t index)
{
    return self->axes >> index & 1 ? axis_value(&axes[index], self->combination) : nullptr;
}

void series_point(const series *self, const settings *all, char *text, size_t size)
{
    size_t count, used = 0;
    const axis *axes = settings_axes(all, &count);
    text[0] = '\0';
    for (size_t k = 0; k < count && used < size; k++) {
        const setting *value = series_swept(self, axes, k);
        if (value)
            used += (size_t)snprintf(text + used, size - used, "%s%s=%s", used ? ", " : "",
                                     value->key, value->text);
    }
}

void series_drop_weights(series *self)
{
    free(self->weights.first);
    self->weights = (learned_weights){};
    self->best = false;
}

size_t series_weight_doubles(const series *self)
{
    return self->facts.inputs * self->facts.outputs * (self->plan.trials > 1 ? 3 : 1);
}

void series_take_weights(series *self, double *block)
{
    size_t size = self->facts.inputs * self->facts.outputs;
    self->weights = self->plan.trials > 1 ? (learned_weights){block, block + size, block + 2 * size}
                                          : (learned_weights){block, block, nullptr};
}
