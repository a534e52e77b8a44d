/* The source that presents the rows of a user's files. */
#include "sim/data/data.h"
#include "core/memory.h"
#include "sim/data/moments.h"
#include "sim/data/order.h"
#include <stdlib.h>
#include <string.h>

static const measure *const data_measures[] = {&direct_error_measure, &moment_error_measure,
                                               &norm_measure,         &alignment_measure,
                                               &quantization_measure, nullptr};

void data_fetch(const data_samples *self, const paired_rows *from, const uint32_t *rows,
                size_t count, double *x, double *t)
{
    size_t outputs = self->base.facts.outputs;
    if (x)
        prepare_rows(&self->inputs, from->x.values, rows, count, x);
    if (!t)
        return;
    if (data_has_targets(self) && !self->config->files.labels) {
        prepare_rows(&self->config->targets, from->t.values, rows, count, t);
        return;
    }
    memset(t, 0, count * outputs * sizeof *t);
    for (size_t r = 0; r < count && data_has_targets(self); r++)
        t[r * outputs + data_class(from, rows[r])] = 1;
}

static void data_draw(const source *base, const draw_request *request)
{
    const data_samples *self = (const data_samples *)base;
    const row_set *train = &self->sets[TRAIN];
    uint32_t rows[HEBB_MAX_BATCH];
    order_rows(self->config->shuffle ? &request->from : nullptr, (uint32_t)train->count,
               request->first, request->count, rows);
    for (size_t k = 0; k < request->count; k++)
        rows[k] = train->rows[rows[k]];
    data_fetch(self, train->of, rows, request->count, request->inputs, request->targets);
}

static void data_close(source *base)
{
    data_samples *self = (data_samples *)base;
    dataset_release(self->data);
    free(self->sets[TRAIN].rows);
    free(self->sets[TEST].rows);
    free(self->numbers);
    free(self);
}

static bool take_sizes(data_samples *self, hebb_error *error)
{
    const dataset *data = self->data;
    hebb_source *facts = &self->base.facts;
    facts->inputs = data->main.x.values.columns + self->inputs.bias;
    facts->outputs = self->config->files.labels ? data->labels.count
                     : data_has_targets(self)   ? data->main.t.values.columns
                                                : self->config->outputs;
    self->base.fingerprint = data->fingerprint;
    return facts->inputs <= MAX_UNITS ||
           REFUSE(error, "data.bias: with it the inputs are past the limit of %d", MAX_UNITS);
}

static source *data_open(const void *bytes, source_context *context, hebb_error *error)
{
    const data_config *config = bytes;
    data_samples *self = allocate(1, sizeof *self, error);
    if (!self)
        return nullptr;
    self->base = (source){.type = &data_source,
                          .measures = data_measures,
                          .epochs = config->epochs,
                          .fixed_rows = true,
                          .fixed_order = !config->shuffle};
    self->config = config;
    self->inputs = config->inputs;
    self->data = dataset_acquire(&context->cache, &config->files, context->notes, error);
    if (self->data && take_sizes(self, error) && data_split(self, context->notes, error) &&
        data_survey(self, context->notes, error))
        return &self->base;
    data_close(&self->base);
    return nullptr;
}

static bool data_second_moments(const source *base, double *means)
{
    const data_samples *self = (const data_samples *)base;
    if (!moments_sum(self, &self->sets[TRAIN], nullptr, &(moments){.gram = means}))
        return false;
    for (size_t k = 0; k < base->facts.inputs * base->facts.inputs; k++)
        means[k] /= (double)self->sets[TRAIN].count;
    return true;
}

static void data_describe(const source *base, model *into)
{
    const data_samples *self = (const data_samples *)base;
    const column_list *columns = self->data->main.columns;
    into->prepare = self->inputs;
    into->columns = columns[0];
    if (self->config->files.labels) {
        into->labels = (const char *const *)self->data->labels.names;
        into->label_name = columns[1].names ? columns[1].names[0] : nullptr;
    } else {
        into->target_names = columns[1].names;
    }
}

const source_type data_source = {
    .sections = {&data_section},
    .default_rules = "delta, pseudoinverse",
    .configure = data_configure,
    .open = data_open,
    .close = data_close,
    .free_cache = dataset_free_cache,
    .draw = data_draw,
    .second_moments = data_second_moments,
    .describe = data_describe,
};
