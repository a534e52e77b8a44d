/* Forms the groups of series that share their samples. */
#include "sim/group.h"

#include "core/memory.h"
#include <stdlib.h>
#include <string.h>

/* Past this, drawing samples costs next to nothing beside training, and memory matters more. */
constexpr size_t MAX_GROUP_BYTES = 64 << 20;

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int by_samples(const recipe *a, const recipe *b)
{
    const run_plan *x = &a->series->plan, *y = &b->series->plan;
    const size_t keys[][2] = {
        {a->source->id, b->source->id},   {x->samples, y->samples},
        {x->checkpoints, y->checkpoints}, {x->linear_spacing, y->linear_spacing},
        {x->trials, y->trials},           {x->seed, y->seed},
    };
    for (size_t k = 0; k < COUNT_OF(keys); k++)
        if (keys[k][0] != keys[k][1])
            return compare_sizes(keys[k][0], keys[k][1]);
    return strcmp(x->rng->name, y->rng->name);
}

static int by_samples_then_series(const void *first, const void *second)
{
    const recipe *a = *(const recipe *const *)first, *b = *(const recipe *const *)second;
    int order = by_samples(a, b);
    return order ? order : (a > b) - (a < b);
}

static bool fits(const group_plan *group, const recipe *candidate)
{
    if (group->count == MAX_MEMBERS || by_samples(group->members[0], candidate) != 0)
        return false;
    for (size_t k = 0; k < MAX_MEASURES; k++)
        if (candidate->offered[k] && group->measures >> k & 1 &&
            candidate->options[k] != group->options[k])
            return false;
    size_t bytes = candidate->network_bytes;
    for (size_t i = 0; i < group->count; i++)
        bytes += group->members[i]->network_bytes;
    return bytes <= MAX_GROUP_BYTES;
}

static void join(group_plan *group, const recipe *member)
{
    group->members[group->count++] = member;
    for (size_t k = 0; k < MAX_MEASURES; k++)
        if (member->offered[k]) {
            group->measures |= 1U << k;
            group->options[k] = member->options[k];
        }
}

bool form_groups(experiment *self, hebb_error *error)
{
    const recipe **sorted = reserve(self->series_count, sizeof(const recipe *), error);
    self->groups = sorted ? reserve(self->series_count, sizeof *self->groups, error) : nullptr;
    if (!self->groups) {
        free(sorted);
        return false;
    }
    for (size_t i = 0; i < self->series_count; i++)
        sorted[i] = &self->recipes[i];
    qsort(sorted, self->series_count, sizeof(const recipe *), by_samples_then_series);

    for (size_t i = 0; i < self->series_count; i++) {
        if (i == 0 || !fits(&self->groups[self->group_count - 1], sorted[i]))
            self->groups[self->group_count++] = (group_plan){};
        join(&self->groups[self->group_count - 1], sorted[i]);
        sorted[i]->series->group = self->group_count - 1;
    }
    free(sorted);
    return true;
}
