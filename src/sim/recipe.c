/* From settings to what it takes to train one series. */
#include "sim/recipe.h"

#include "core/hash.h"
#include "core/memory.h"
#include "io/matrix_file.h"
#include <stdlib.h>
#include <string.h>

/* A file of starting weights, read once for all the series that use it. */
struct start_file {
    start_file *next;
    const setting *path;
    size_t outputs, inputs;
    double *weights;
};

void start_files_free(start_file *list)
{
    for (start_file *next; list; list = next) {
        next = list->next;
        free(list->weights);
        free(list);
    }
}

static const double *read_start_file(experiment *self, const setting *path, size_t outputs,
                                     size_t inputs, hebb_error *error)
{
    for (const start_file *file = self->start_files; file; file = file->next)
        if (file->path == path && file->outputs == outputs && file->inputs == inputs)
            return file->weights;
    start_file *file = allocate(1, sizeof *file, error);
    if (!file)
        return nullptr;
    *file = (start_file){self->start_files, path, outputs, inputs,
                         matrix_file_read(path->text, outputs, inputs, error)};
    self->start_files = file;
    if (file->weights)
        self->fingerprint =
            hash_bytes(self->fingerprint, file->weights, outputs * inputs * sizeof(double));
    return file->weights;
}

static bool read_start(experiment *self, settings_view *view, recipe *into, hebb_error *error)
{
    const series *of = into->series;
    if (of->traits.start == HEBB_START_UNUSED)
        return true;
    const setting *path = setting_get(view, "run.initial_weights");
    if (!path->text)
        return true;
    into->initial_weights = read_start_file(self, path, of->facts.outputs, of->facts.inputs, error);
    return into->initial_weights || setting_blame(path, error);
}

static void read_measures(settings_view *view, const source *from, recipe *into)
{
    series *of = into->series;
    for (size_t k = 0; from->measures[k]; k++) {
        into->offered[k] =
            from->measures[k]->offers(view, from, &of->plan, &of->traits, &into->options[k]);
        of->metrics |= into->offered[k];
    }
    of->lead = lead_metric(of->metrics);
}

static bool fit_rule(recipe *into, hebb_error *error)
{
    series *of = into->series;
    learner fitted;
    if (!learner_init(&fitted, of->plugin, &into->values, &of->facts, error))
        return false;
    bool has_rate = !of->traits.no_rate;
    of->automatic_rate = has_rate && isnan(into->values.of[of->plugin->own_parameters]);
    of->stable_rate =
        has_rate && fitted.rule->stable_rate ? fitted.rule->stable_rate(&fitted.setup) : NAN;
    of->setup = fitted.setup;
    of->setup.source = nullptr;
    into->network_bytes = fitted.network_bytes;
    return true;
}

static bool read_with_source(experiment *self, settings_view *view, const source *from,
                             recipe *into, hebb_error *error)
{
    series *of = into->series;
    if (!run_plan_read(view, from, &of->traits, &of->plan, error))
        return false;
    of->source_type = from->type;
    of->values = from->values;
    of->advice = from->advice;
    of->baseline = from->baseline;
    of->details = from->details;
    of->facts = run_facts(&of->plan, from->facts);
    of->target = setting_number(view, "run.target");
    of->save = (saving)setting_number(view, "run.save_weights");
    self->fingerprint = hash_word(self->fingerprint, from->fingerprint);
    read_measures(view, from, into);
    return read_start(self, view, into, error) && fit_rule(into, error);
}

static pooled_source *find_source(experiment *self, settings_view *view, const plugin *rule,
                                  rule_values *values, hebb_error *error)
{
    *values = settings_rule_values(view, rule);
    hebb_traits traits = rule_traits(rule, values);
    return pool_find(self->sources, view, &traits, error);
}

bool recipe_read(experiment *self, recipe *into, hebb_error *error)
{
    series *of = into->series;
    settings_view view = {self->settings, of->combination, 0};
    into->source = find_source(self, &view, of->plugin, &into->values, error);
    const source *from =
        into->source ? pool_borrow(self->sources, into->source, 0, error) : nullptr;
    if (!from)
        return strstr(error->message, RULE_NEEDS) && LOCATE(error, "%s", of->plugin->rule.name);
    of->traits = rule_traits(of->plugin, &into->values);
    bool ok = read_with_source(self, &view, from, into, error);
    pool_return(self->sources, into->source);
    of->facts.mean_square = nullptr;
    of->facts.optimum = nullptr;
    of->axes = view.asked;
    return ok;
}
