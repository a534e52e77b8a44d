/* A confusion matrix over all the rows, or a bounded sample of predicted and actual values. */
#include "sim/data/predictions.h"
#include "core/activation.h"
#include "core/memory.h"
#include "sim/data/score.h"
#include <stdlib.h>

static bool count_confusions(predictions *self, const data_samples *from, const row_set *set,
                             hebb_activation activation, const double *weights, hebb_error *error)
{
    self->confusion = allocate(self->outputs * self->outputs, sizeof(size_t), error);
    uint32_t *choices = reserve(set->count, sizeof *choices, error);
    score total;
    bool done =
        self->confusion && choices && score_rows(from, set, activation, weights, choices, &total);
    for (size_t r = 0; done && r < set->count; r++)
        self->confusion[data_class(set->of, set->rows[r]) * self->outputs + choices[r]]++;
    free(choices);
    return done || FAIL(error, "out of memory");
}

static bool sample_points(predictions *self, const data_samples *from, const row_set *set,
                          hebb_activation activation, const double *weights, hebb_error *error)
{
    size_t n = from->base.facts.inputs, m = self->outputs;
    size_t count = smaller(set->count * m, MAX_PREDICTION_POINTS);
    self->points = allocate(count, sizeof *self->points, error);
    double *x = reserve(n + m, sizeof *x, error);
    bool done = self->points && x;
    for (size_t k = 0; done && k < count; k++) {
        prediction_point *point = &self->points[self->point_count++];
        point->output = m <= count ? k % m : k * m / count;
        data_fetch(from, set->of, &set->rows[k * set->count / count], 1, x, x + n);
        point->actual = x[n + point->output];
        done = predict(activation, hebb_view(weights + point->output * n, 1, n, n),
                       hebb_view(x, 1, n, n), &point->predicted);
    }
    free(x);
    return done || FAIL(error, "out of memory");
}

bool predictions_make(predictions *self, const source *from, hebb_activation activation,
                      const double *weights, hebb_error *error)
{
    const data_samples *data = (const data_samples *)from;
    const row_set *set = &data->sets[data_lead_set(data)];
    model described = {};
    from->type->describe(from, &described);
    *self = (predictions){.on_test_rows = data_lead_set(data) == TEST,
                          .rows = set->count,
                          .outputs = from->facts.outputs,
                          .names = described.labels ? described.labels : described.target_names};
    return described.labels ? count_confusions(self, data, set, activation, weights, error)
                            : sample_points(self, data, set, activation, weights, error);
}

void predictions_free(predictions *self)
{
    free(self->points);
    free(self->confusion);
}
