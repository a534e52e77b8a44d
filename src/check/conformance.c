/* Runs every test on every exercise, for the given settings and those one step away. */
#include "check/conformance.h"
#include "check/globals.h"
#include "core/memory.h"
#include "core/parameter.h"
#include "core/team.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Odd sizes, below and above a vector and a panel, that reach each of the engine's methods. */
static const exercise_shape shapes[] = {
    {CONTINUOUS_SAMPLES, 13, 3}, {CONTINUOUS_SAMPLES, 43, 37}, {CONTINUOUS_SAMPLES, 5, 70},
    {CONTINUOUS_SAMPLES, 1, 1},  {BINARY_SAMPLES, 13, 3},      {BINARY_SAMPLES, 67, 35},
    {BINARY_SAMPLES, 5, 70},     {STORED_PATTERNS, 11, 11},    {STORED_PATTERNS, 41, 41},
};

static const char *const kind_names[] = {
    [CONTINUOUS_SAMPLES] = "continuous samples",
    [BINARY_SAMPLES] = "binary samples",
    [STORED_PATTERNS] = "patterns",
};

constexpr size_t QUICK_ANNEAL = 50;

typedef struct {
    exercise task;
    unsigned seconds;
    hebb_error refusal; /* why the rule turned down the last exercise that it turned down */
} examiner;

static bool run_tests(exercise *task, hebb_error *error)
{
    for (const conformance_test *test = conformance_tests; test->claim; test++) {
        team_set_size(1);
        if (!test->holds(task, error))
            return LOCATE(error, "%s", task->now->exercise);
    }
    task->now->passed++;
    return true;
}

static bool try_shapes(examiner *self, const char *change, hebb_error *error)
{
    whereabouts *now = self->task.now;
    for (const exercise_shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        snprintf(now->exercise, sizeof now->exercise, "on %s with %zu inputs and %zu outputs%s",
                 kind_names[shape->kind], shape->inputs, shape->outputs, change);
        alarm(self->seconds);
        if (exercise_make(&self->task, *shape, &self->refusal) && !run_tests(&self->task, error))
            return false;
    }
    return true;
}

static bool try_value(examiner *self, size_t index, double value, hebb_error *error)
{
    const hebb_parameter *row = &self->task.plugin->parameters[index];
    double usual = self->task.values.of[index];
    if (value == usual)
        return true;
    char text[VALUE_TEXT_SIZE], change[MAX_NAME_LENGTH + VALUE_TEXT_SIZE + 16];
    parameter_format(row, value, text);
    snprintf(change, sizeof change, ", and %s=%s", row->name, text);
    self->task.values.of[index] = value;
    bool passed = try_shapes(self, change, error);
    self->task.values.of[index] = usual;
    return passed;
}

static size_t count_choices(const hebb_parameter *row)
{
    if (row->kind != HEBB_CHOICE)
        return row->kind == HEBB_BOOLEAN ? 2 : 0;
    size_t count = 1;
    for (const char *letter = row->words; *letter; letter++)
        count += *letter == ',';
    return count;
}

static bool try_settings(examiner *self, hebb_error *error)
{
    const plugin *rule = self->task.plugin;
    if (!try_shapes(self, "", error))
        return false;
    if (self->task.now->passed == 0)
        return REFUSE(error,
                      "it cannot be run on continuous samples, binary samples or patterns: %s",
                      self->refusal.message);
    for (size_t k = 0; k < rule->own_parameters; k++)
        for (size_t choice = 0; choice < count_choices(&rule->parameters[k]); choice++)
            if (!try_value(self, k, (double)choice, error))
                return false;
    return rule_traits(rule, &self->task.values).no_rate ||
           try_value(self, rule->own_parameters + 1, QUICK_ANNEAL, error);
}

bool conformance_check(const plugin *rule, const char *const *settings, unsigned seconds,
                       whereabouts *now, hebb_error *error)
{
    examiner *self = allocate(1, sizeof *self, error);
    if (!self)
        return false;
    self->task.plugin = rule;
    self->task.now = now;
    self->task.globals = globals_hash(rule);
    self->seconds = seconds;
    bool passed =
        rule_values_parse(rule, settings, &self->task.values, error) && try_settings(self, error);
    free(self);
    return passed;
}
