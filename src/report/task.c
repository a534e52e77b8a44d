/* Sorts series into tasks, and names them and their metrics. */
#include "report/task.h"

#include "core/memory.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const metric_labels[METRIC_COUNT] = {
    [WEIGHT_ERROR] = "weight error",
    [BIAS2] = "bias²",
    [VARIANCE] = "variance",
    [TEST_ERROR] = "test error",
    [TRAIN_ERROR] = "training error",
    [ACCURACY] = "accuracy",
    [VAR_TARGET] = "var[t x]",
    [VAR_OUTPUT] = "var[y x]",
    [COV_TARGET_OUTPUT] = "cov[t x, y x]",
    [UPDATE_VARIANCE] = "var[(t − y) x]",
    [RECALL_RATE] = "share of exact recalls",
    [BIT_ERROR] = "share of wrong pixels",
    [SPURIOUS_RATE] = "share of spurious recalls",
    [WEIGHT_NORM] = "length of a unit's weights",
    [ALIGNMENT] = "alignment",
    [QUANTIZATION_ERROR] = "quantization error",
};

bool metric_is_share(metric which)
{
    return which == ACCURACY || which == RECALL_RATE || which == BIT_ERROR ||
           which == SPURIOUS_RATE || which == ALIGNMENT;
}

bool task_has(const task *self, const series *member)
{
    return strcmp(member->values, self->values) == 0;
}

/* A sweep can put one rule in both tasks, and then only one of them has its `best` series. */
static bool outdoes(const series *one, const series *other)
{
    if (one->best || other->best)
        return one->best;
    if (one->outcome.diverged_at || other->outcome.diverged_at)
        return other->outcome.diverged_at &&
               (!one->outcome.diverged_at || one->outcome.diverged_at > other->outcome.diverged_at);
    return metric_loss(one->lead, series_final(one, one->lead)) <
           metric_loss(other->lead, series_final(other, other->lead));
}

static void enter(task *self, const series *member)
{
    size_t count = self->leader_count;
    self->series_count++;
    if (count == 0 || self->leaders[count - 1]->rule != member->rule)
        self->leaders[self->leader_count++] = member;
    else if (outdoes(member, self->leaders[count - 1]))
        self->leaders[count - 1] = member;
}

bool tasks_find(task tasks[TASK_KINDS], const experiment *results, hebb_error *error)
{
    tasks[0] = (task){.results = results, .values = "continuous", .title = "Continuous samples"};
    tasks[1] = (task){.results = results, .values = "binary", .title = "Binary samples"};
    if (settings_source(results->settings) == &patterns_source)
        tasks[1].title = "Associative memory";
    if (settings_source(results->settings) == &data_source) {
        tasks[0].title = "Rows from files";
        tasks[1].title = "Binary rows from files";
    }
    size_t rules;
    settings_rules(results->settings, &rules);
    for (task *next = tasks; next < tasks + TASK_KINDS; next++) {
        next->leaders = allocate(rules, sizeof(const series *), error);
        if (!next->leaders)
            return false;
        for (size_t k = 0; k < results->series_count; k++)
            if (task_has(next, &results->series[k]))
                enter(next, &results->series[k]);
    }
    return true;
}

void tasks_free(task tasks[TASK_KINDS])
{
    for (size_t k = 0; k < TASK_KINDS; k++)
        free(tasks[k].leaders);
}

const char *short_key(const axis *swept, const series *of)
{
    bool own = strcmp(swept->section, of->plugin->rule.name) == 0;
    return own ? swept->key + strlen(swept->section) + 1 : swept->key;
}

void series_label(const series *of, const experiment *results, char *text, size_t size)
{
    const char *name = of->plugin->rule.name;
    size_t count, used = (size_t)snprintf(text, size, "%s", name);
    const axis *axes = settings_axes(results->settings, &count);
    for (size_t k = 0; k < count && used < size; k++) {
        const setting *value = series_swept(of, axes, k);
        if (value)
            used += (size_t)snprintf(text + used, size - used, ", %s = %s", short_key(&axes[k], of),
                                     value->text);
    }
}
