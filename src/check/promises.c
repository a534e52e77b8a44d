/* The promises that a rule makes by being a rule, or by its declarations, and a test of each. */
#include "check/conformance.h"
#include "check/engine_runs.h"
#include "check/globals.h"
#include "check/rehearsal.h"
#include "core/memory.h"
#include "core/parameter.h"
#include <string.h>

/* As a share of the largest weight. Sums taken in another order stay far below it. */
constexpr double ROUNDING = 1e-7;

static size_t weight_count(const exercise *task)
{
    return task->learner.outputs * task->learner.inputs;
}

static bool are_identical(const exercise *task, const double *one, const double *other)
{
    return memcmp(one, other, weight_count(task) * sizeof *one) == 0;
}

static bool matches_plain(const exercise *task, const double *weights, const char *fault,
                          hebb_error *error)
{
    double largest = 0;
    for (size_t k = 0; k < weight_count(task); k++)
        largest = fmax(largest, fabs(task->plain[k]));
    for (size_t k = 0; k < weight_count(task); k++)
        if (!(fabs(weights[k] - task->plain[k]) <= ROUNDING * largest))
            return REFUSE(error, "a weight is %.9g and not %.9g %s", weights[k], task->plain[k],
                          fault);
    return true;
}

static bool is_unmoved_by(const exercise *task, staging how, const char *fault, hebb_error *error)
{
    double weights[EXERCISE_WEIGHTS];
    return rehearse(task, &task->learner, how, weights, error) &&
           matches_plain(task, weights, fault, error);
}

static bool trains_cleanly(exercise *task, hebb_error *error)
{
    return rehearse(task, &task->learner, (staging){}, task->plain, error);
}

static bool leaves_its_start(exercise *task, hebb_error *error)
{
    if (task->learner.traits.start != HEBB_START_ZERO || weight_count(task) == 1)
        return true;
    double weights[EXERCISE_WEIGHTS];
    if (!rehearse(task, &task->learner, (staging){.from_zero = true}, weights, error))
        return false;
    for (size_t k = 0; k < weight_count(task); k++)
        if (weights[k] != 0)
            return true;
    return REFUSE(error, "the weights start at zero, and never leave it.\nA rule that learns from "
                         "its own output needs .start = HEBB_START_RANDOM in its traits.");
}

static bool has_no_hidden_state(exercise *task, hebb_error *error)
{
    double again[EXERCISE_WEIGHTS];
    if (globals_hash(task->plugin) != task->globals)
        return REFUSE(error, "it changes a global or static variable.\nAll threads and trials "
                             "would share it. Ask `memory` for unit_state or scratch instead.");
    return rehearse(task, &task->learner, (staging){}, again, error) &&
           (are_identical(task, again, task->plain) ||
            REFUSE(error, "the same samples give other weights a second time.\nUse no rand(), "
                          "clock, thread-local variable or memory that was never set."));
}

static bool ignores_batch_size(exercise *task, hebb_error *error)
{
    return is_unmoved_by(task, (staging){.short_batches = true},
                         "when the batches are shorter.\nPresent the samples one at a time, in "
                         "order, each at its own batch->rates[t]. What must outlast a batch "
                         "belongs in state.",
                         error);
}

/* A rule that names its own panel width, or reads the panels' state, may rely on that width. */
static bool has_independent_units(exercise *task, hebb_error *error)
{
    const learner *by = &task->learner;
    const hebb_rule *rule = by->rule;
    if (rule->gain)
        return is_unmoved_by(task, (staging){.narrow_panels = true},
                             "when the units are split another way.\n`gain` sees only some of the "
                             "units, so gain[i] may depend on unit i alone. If units interact, "
                             "write an `update` and declare .coupled = true.",
                             error);
    hebb_memory asked = rule->memory ? rule->memory(&by->setup) : (hebb_memory){};
    return by->traits.coupled || asked.panel_units > 0 || (rule->read && asked.unit_state > 0) ||
           is_unmoved_by(task, (staging){.narrow_panels = true},
                         "when the units are split another way.\nUnit i's target is column "
                         "panel->first + i. If units interact, declare .coupled = true.",
                         error);
}

/* Any other value that the row accepts, or NAN. */
static double another_value(const hebb_parameter *row, double usual)
{
    const double tries[] = {usual / 2, (usual + row->high) / 2, usual + 1, usual - 1, 1};
    bool is_whole = row->kind != HEBB_NUMBER;
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        char text[VALUE_TEXT_SIZE];
        parameter_value value;
        hebb_error ignored;
        if (!isfinite(tries[i]) || (is_whole && tries[i] != floor(tries[i])))
            continue;
        parameter_format(row, tries[i], text);
        if (parameter_parse(row, text, &value, &ignored) && value.number != usual)
            return value.number;
    }
    return NAN;
}

static bool does_not_use(const exercise *task, size_t index, hebb_error *error)
{
    const hebb_parameter *row = &task->plugin->parameters[index];
    rule_values values = task->values;
    values.of[index] = another_value(row, values.of[index]);
    learner other;
    if (isnan(values.of[index]) ||
        !learner_init(&other, task->plugin, &values, &task->source, error))
        return true;
    double weights[EXERCISE_WEIGHTS];
    return rehearse(task, &other, (staging){}, weights, error) &&
           (are_identical(task, weights, task->plain) ||
            REFUSE(error,
                   "the parameter %s changes the weights, but is declared .unused.\nA sweep would "
                   "skip its values. Clear bit %zu of traits.unused.",
                   row->name, index));
}

static bool declares_truly(exercise *task, hebb_error *error)
{
    const hebb_traits *traits = &task->learner.traits;
    for (size_t k = 0; k < task->plugin->own_parameters; k++)
        if ((traits->unused >> k & 1) && !does_not_use(task, k, error))
            return false;
    if (traits->ignores_net && task->learner.rule->gain &&
        !is_unmoved_by(task, (staging){.wrong_net = true},
                       "when step->net and step->norm2 are different.\nThe rule reads them, so "
                       "remove .ignores_net from its traits.",
                       error))
        return false;
    return !traits->any_order ||
           is_unmoved_by(task, (staging){.backwards = true},
                         "when the samples come in reverse.\nTheir order matters, so remove "
                         ".any_order from its traits.",
                         error);
}

static bool resumes_exactly(exercise *task, hebb_error *error)
{
    double unbroken[EXERCISE_WEIGHTS], resumed[EXERCISE_WEIGHTS];
    return run_unbroken(task, unbroken, error) && run_resumed(task, resumed, error) &&
           (are_identical(task, unbroken, resumed) ||
            REFUSE(error, "the weights change when its state is saved and restored.\nState is "
                          "copied byte for byte, so keep offsets in it, never pointers, and keep "
                          "nothing anywhere else."));
}

static bool ignores_threads(exercise *task, hebb_error *error)
{
    double alone[EXERCISE_WEIGHTS], together[SIDE_BY_SIDE][EXERCISE_WEIGHTS];
    if (!run_unbroken(task, alone, error) || !run_side_by_side(task, together, error))
        return false;
    for (size_t i = 0; i < SIDE_BY_SIDE; i++)
        if (!are_identical(task, alone, together[i]))
            return REFUSE(error, "the weights change with the number of threads.\nA callback may "
                                 "run on any thread, so nothing may depend on which, and tasks of "
                                 "host->for_each may not write to the same place.");
    return matches_plain(task, alone,
                         "in the engine, which differs from a plain loop by rounding alone.\nRead "
                         "shared_state in `digest` only, since it runs ahead of `update`, and let "
                         "no tie between two sums decide an update.",
                         error);
}

static bool has_sound_theory(exercise *task, hebb_error *error)
{
    const learner *by = &task->learner;
    task->now->calling = "`stable_rate` or `theory`";
    if (by->rule->stable_rate && by->rule->stable_rate(&by->setup) <= 0)
        return REFUSE(error, "`stable_rate` is not above 0.\nReturn NAN where it is not known.");
    const uint64_t samples[] = {1, 10, EXERCISE_SAMPLES};
    hebb_theory theory[] = {{NAN, NAN}, {NAN, NAN}, {NAN, NAN}};
    if (!by->rule->theory || !task->source.optimum ||
        !by->rule->theory(&by->setup, COUNT_OF(samples), samples, theory))
        return true;
    for (size_t k = 0; k < COUNT_OF(samples); k++)
        if (!(theory[k].bias2 >= 0 && theory[k].variance >= 0))
            return REFUSE(error,
                          "`theory` gives bias2 %g and variance %g at %zu samples.\nSet both to 0 "
                          "or more for every count, or return false.",
                          theory[k].bias2, theory[k].variance, (size_t)samples[k]);
    return true;
}

const conformance_test conformance_tests[] = {
    {"it stays within its memory, and its weights are finite", trains_cleanly},
    {"it keeps no hidden state", has_no_hidden_state},
    {"it learns from the starting weights that it declares", leaves_its_start},
    {"the size of the batches does not matter", ignores_batch_size},
    {"its units may be split, unless it declares them coupled", has_independent_units},
    {"what it declares about order, net input and parameters is true", declares_truly},
    {"a saved and restored state goes on exactly", resumes_exactly},
    {"the engine agrees with a plain loop, and with itself on several threads", ignores_threads},
    {"its stable rate and theory, if it has them, are in range", has_sound_theory},
    {},
};
