/* Plans an experiment: its series, their groups, and the memory that they need. */
#include "sim/experiment.h"

#include "core/memory.h"
#include "core/team.h"
#include "sim/job.h"
#include "sim/recipe.h"
#include <stdlib.h>

/* A series that some swept keys do not affect is run at their first values only. */
static bool repeats_another(const experiment *self, const series *candidate)
{
    size_t count;
    const axis *axes = settings_axes(self->settings, &count);
    for (size_t k = 0; k < count; k++)
        if (!series_swept(candidate, axes, k) &&
            axis_value(&axes[k], candidate->combination) != axes[k].values)
            return true;
    return false;
}

static bool list_series(experiment *self, hebb_error *error)
{
    size_t rule_count, combinations = settings_combinations(self->settings);
    const plugin *rules = settings_rules(self->settings, &rule_count);
    size_t most = rule_count * combinations;
    if (!memory_check((double)most * (sizeof(series) + sizeof(recipe)), "the sweep", error))
        return false;
    self->series = reserve(most, sizeof *self->series, error);
    self->recipes = reserve(most, sizeof *self->recipes, error);
    if (!self->series || !self->recipes)
        return false;

    for (size_t i = 0; i < most; i++) {
        series *next = &self->series[self->series_count];
        size_t rule = i / combinations;
        *next = (series){.plugin = &rules[rule], .rule = rule, .combination = i % combinations};
        self->recipes[self->series_count] = (recipe){.series = next};
        if (!recipe_read(self, &self->recipes[self->series_count], error))
            return false;
        if (!repeats_another(self, next))
            self->series_count++;
    }
    return true;
}

static size_t curve_bytes(const series *of)
{
    size_t cells = series_curve_cells(of);
    return (cells + of->details) * sizeof(tally) + cells * sizeof(double) +
           of->plan.checkpoints * sizeof(uint64_t);
}

static bool make_curves(series *of, hebb_error *error)
{
    size_t cells = series_curve_cells(of);
    of->tallies = allocate(curve_bytes(of), 1, error);
    if (!of->tallies)
        return false;
    of->theory = (void *)(of->tallies + cells + of->details);
    of->samples = (void *)(of->theory + cells);
    for (size_t k = 0; k < cells; k++)
        of->theory[k] = NAN;
    run_checkpoints(&of->plan, of->samples);
    return true;
}

/* All the curves, and the weights of each rule's best series. */
static double result_bytes(const experiment *self)
{
    double bytes = 0, largest = 0;
    for (size_t i = 0; i < self->series_count; i++) {
        const series *each = &self->series[i];
        bytes += (double)curve_bytes(each);
        largest = fmax(largest, (double)(series_weight_doubles(each) * sizeof(double)));
        if (i + 1 == self->series_count || each[1].rule != each->rule) {
            bytes += largest;
            largest = 0;
        }
    }
    return bytes;
}

/* Where memory is short, fewer jobs run at once, and the other threads help inside them. */
static bool budget_memory(experiment *self, hebb_error *error)
{
    job_needs most = {};
    for (size_t g = 0; g < self->group_count; g++) {
        job_needs needs;
        if (!job_measure_needs(self, g, &needs, error))
            return false;
        most.alone = fmax(most.alone, needs.alone);
        most.among_others = fmax(most.among_others, needs.among_others);
        most.for_each_thread = fmax(most.for_each_thread, needs.for_each_thread);
    }
    double threads = (double)team_size();
    double common = result_bytes(self) + threads * most.for_each_thread;
    if (!memory_check(common + most.alone, "this run", error))
        return false;
    double room = floor((memory_available() - common) / most.among_others);
    self->jobs_at_once = (size_t)fmax(1, fmin(threads, room));
    return true;
}

bool experiment_plan(experiment *self, settings *all, hebb_error *error)
{
    *self = (experiment){.settings = all};
    self->sources = pool_new(settings_source(all), &self->notes, error);
    if (!self->sources || !list_series(self, error) || !form_groups(self, error) ||
        !budget_memory(self, error))
        return false;
    for (size_t i = 0; i < self->series_count; i++)
        if (!make_curves(&self->series[i], error))
            return false;
    settings_note_unused(all, &self->notes);
    return true;
}

void experiment_free(experiment *self)
{
    for (size_t i = 0; i < self->series_count; i++) {
        free(self->series[i].tallies);
        series_drop_weights(&self->series[i]);
    }
    free(self->series);
    free(self->recipes);
    free(self->groups);
    start_files_free(self->start_files);
    pool_free(self->sources);
    notes_free(&self->notes);
}

const source *experiment_borrow_source(const experiment *self, const series *of, hebb_error *error)
{
    return pool_borrow(self->sources, self->recipes[of - self->series].source, 0, error);
}

void experiment_return_source(const experiment *self, const source *borrowed)
{
    pool_return(self->sources, borrowed->pooled);
}
