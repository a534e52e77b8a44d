/* Fits a rule to a source: its automatic values, its method and its memory. */
#include "core/learner.h"

#include "core/memory.h"
#include "core/method.h"
#include "core/network.h"
#include "core/parameter.h"
#include <float.h>
#include <string.h>
#include <strings.h>

constexpr size_t FEW_INPUTS = 40;
constexpr size_t FEW_WEIGHTS = 2048;
constexpr size_t INPUTS_PER_UNIT = 6;
constexpr size_t ANNEAL_PER_INPUT = 20;

constexpr double DIVERGED_NORM2 = 1e30;

static bool assign(const plugin *from, const char *assignment, rule_values *values, bool *given,
                   hebb_error *error)
{
    size_t length = strcspn(assignment, "=");
    for (size_t k = 0; assignment[length] && from->parameters[k].name; k++) {
        const hebb_parameter *row = &from->parameters[k];
        parameter_value value;
        if (strlen(row->name) != length || strncasecmp(row->name, assignment, length) != 0)
            continue;
        if (!parameter_parse(row, assignment + length + 1, &value, error))
            return LOCATE(error, "%s.%s", from->rule.name, row->name);
        values->of[k] = value.number;
        given[k] = true;
        return true;
    }
    return REFUSE(error, "'%s' is not KEY=VALUE for a parameter of %s", assignment,
                  from->rule.name);
}

bool rule_values_parse(const plugin *from, const char *const *settings, rule_values *values,
                       hebb_error *error)
{
    bool given[COUNT_OF(values->of)] = {false};
    *values = (rule_values){};
    for (size_t k = 0; from->parameters[k].name; k++) {
        parameter_value value;
        if (!parameter_parse(&from->parameters[k], from->parameters[k].preset, &value, error))
            return false;
        values->of[k] = value.number;
    }
    for (; settings && *settings; settings++)
        if (!assign(from, *settings, values, given, error))
            return false;

    size_t rate = from->own_parameters, anneal = rate + 1;
    if (given[rate] && !isnan(values->of[rate]) && !given[anneal])
        values->of[anneal] = ANNEAL_OFF;
    return true;
}

hebb_traits rule_traits(const plugin *from, const rule_values *values)
{
    hebb_traits traits = from->rule.traits;
    if (from->rule.adjust)
        from->rule.adjust(values->of, &traits);
    traits.no_rate = traits.no_rate || from->rule.traits.no_rate;
    return traits;
}

static hebb_setup setup_from(const plugin *from, const rule_values *values, bool has_rate)
{
    hebb_setup setup = {.rate = 1, .anneal = INFINITY, .start_length = 1};
    memcpy(setup.parameters, values->of, from->own_parameters * sizeof *values->of);
    if (has_rate) {
        double anneal = values->of[from->own_parameters + 1];
        setup.rate = values->of[from->own_parameters];
        setup.anneal = anneal == ANNEAL_OFF ? INFINITY : anneal;
    }
    return setup;
}

static bool choose_automatic_values(learner *self, const plugin *from, hebb_error *error)
{
    hebb_setup *setup = &self->setup;
    const char *refusal = self->rule->prepare ? self->rule->prepare(setup) : nullptr;
    if (refusal)
        return REFUSE(error, "%s: %s", self->rule->name, refusal);

    /* No sample can make the delta rule overshoot with this step. */
    if (isnan(setup->rate))
        setup->rate = setup->source->max_norm2 > 0 ? 1 / setup->source->max_norm2 : 1;
    if (isnan(setup->anneal))
        setup->anneal = ANNEAL_PER_INPUT * (double)self->inputs;
    for (size_t k = 0; k < from->own_parameters; k++)
        if (isnan(setup->parameters[k]) && !(self->traits.unused >> k & 1))
            return REFUSE(error, "%s.%s is auto, but the rule's `prepare` chose no value for it",
                          self->rule->name, from->parameters[k].name);
    return true;
}

static void hand_to_rule(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                         void *scratch)
{
    hebb_batch own = staged->batch;
    own.scratch = scratch;
    by->rule->update(&own, panel);
}

static const method second_form = {.panel_units = 32, .train = hand_to_rule};

static const method *choose_method(const learner *self)
{
    if (self->rule->update)
        return &second_form;
    size_t n = self->inputs, m = self->outputs;
    if (self->traits.ignores_net && m > 1)
        return &summing_method;
    /* Vectors run along the inputs, if those are enough to repay the summing of their lanes. */
    if (m == 1 || (m <= few_units_method.panel_units && n >= INPUTS_PER_UNIT * m))
        return &few_units_method;
    bool narrow = n <= FEW_INPUTS || (m <= HEBB_LANES && n * m <= FEW_WEIGHTS);
    return narrow ? &few_inputs_method : &block_method;
}

static size_t choose_panel_units(const method *by, size_t outputs)
{
    size_t even = pieces(outputs, pieces(outputs, by->panel_units));
    return by->panel_grain ? round_up(even, by->panel_grain) : by->panel_units;
}

static hebb_memory choose_memory(const learner *self)
{
    hebb_memory memory = self->rule->memory ? self->rule->memory(&self->setup) : (hebb_memory){};
    if (self->rule->gain || memory.panel_units == 0)
        memory.panel_units = choose_panel_units(self->method, self->outputs);
    if (self->rule->gain)
        memory.by_input = self->method->by_input;
    if (self->rule->gain && self->rule->digest)
        memory.digest = larger(memory.digest, HEBB_MAX_BATCH * self->inputs * sizeof(double));
    if ((self->rule->update && self->traits.coupled) || memory.panel_units > self->outputs)
        memory.panel_units = self->outputs;
    return memory;
}

/* Sound weights are about target / input in size, or input, or target * input. Sums grow with the
 * samples, so they only have to stay finite. */
static double norm2_limit(const learner *self)
{
    const hebb_source *source = self->setup.source;
    if (self->traits.start == HEBB_START_UNUSED)
        return DBL_MAX;
    double input = source->input.mean_square, target = source->target.mean_square;
    double scale = fmax(1, fmax(input, target * input));
    if (input > 0)
        scale = fmax(scale, fmax(target, 1) / input);
    return fmin(DIVERGED_NORM2 * scale, DBL_MAX);
}

bool learner_init(learner *self, const plugin *from, const rule_values *values,
                  const hebb_source *source, hebb_error *error)
{
    *self = (learner){
        .rule = &from->rule,
        .traits = rule_traits(from, values),
        .inputs = source->inputs,
        .outputs = source->outputs,
    };
    self->setup = setup_from(from, values, !self->traits.no_rate);
    self->setup.source = source;
    if (!choose_automatic_values(self, from, error))
        return false;
    self->method = choose_method(self);
    self->memory = choose_memory(self);
    self->norm2_limit = norm2_limit(self);
    network_lay_out(self);
    return true;
}
