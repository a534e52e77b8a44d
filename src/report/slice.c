/* Finds the series that lie along one or two keys of a sweep. */
#include "report/slice.h"

#include "core/memory.h"
#include <stdlib.h>

/* NAN for a word, a shape or a path. */
static double number_of(const setting *value)
{
    char *end;
    double number = strtod(value->text, &end);
    return end != value->text && !*end && isfinite(number) ? number : NAN;
}

static void sort_picks(side *self)
{
    const setting *values = self->key->values;
    for (size_t k = 1; k < self->count; k++) {
        size_t pick = self->picks[k], place = k;
        for (; place > 0 && number_of(&values[self->picks[place - 1]]) > number_of(&values[pick]);
             place--)
            self->picks[place] = self->picks[place - 1];
        self->picks[place] = pick;
    }
}

void side_pick(side *self, const settings *all, size_t index, size_t most)
{
    size_t keys;
    const axis *key = &settings_axes(all, &keys)[index];
    *self = (side){.key = key, .bit = (axis_set)1 << index, .numeric = true};
    self->count = smaller(key->count, most);
    for (size_t k = 0; k < self->count; k++) {
        self->picks[k] = spread(k, self->count, key->count);
        self->numeric &= !isnan(number_of(&key->values[self->picks[k]]));
    }
    if (self->numeric)
        sort_picks(self);
    for (size_t k = 0; k < self->count; k++) {
        const setting *value = &key->values[self->picks[k]];
        self->words[k] = value->text;
        self->numbers[k] = self->numeric ? number_of(value) : (double)k;
    }
}

void side_explain(const side *self, FILE *caption)
{
    if (self->count < self->key->count)
        fprintf(caption, " Of the %zu values of %s, %zu are shown, picked evenly.",
                self->key->count, self->key->key, self->count);
}

static bool agree_on(axis_set keys, const settings *all, const series *one, const series *other)
{
    size_t count;
    const axis *axes = settings_axes(all, &count);
    for (size_t k = 0; k < count; k++)
        if ((keys >> k & 1) &&
            axis_value(&axes[k], one->combination) != axis_value(&axes[k], other->combination))
            return false;
    return true;
}

/* A series stands for every value of a key that does not affect it. */
static bool stands_for(const series *member, const side *along, size_t position)
{
    return !along || !(member->axes & along->bit) ||
           axis_value(along->key, member->combination) ==
               &along->key->values[along->picks[position]];
}

void slice_fill(const task *in, const series *through, const side *across, const side *down,
                const series **cells)
{
    size_t rows = down ? down->count : 1;
    axis_set held = ~(across->bit | (down ? down->bit : 0));
    for (size_t k = 0; k < rows * across->count; k++)
        cells[k] = nullptr;
    for (size_t k = 0; k < in->results->series_count; k++) {
        const series *member = &in->results->series[k];
        if (member->rule != through->rule || !task_has(in, member) ||
            !agree_on(member->axes & held, in->results->settings, member, through))
            continue;
        for (size_t row = 0; row < rows; row++) {
            if (!stands_for(member, down, row))
                continue;
            for (size_t column = 0; column < across->count; column++)
                if (stands_for(member, across, column))
                    cells[row * across->count + column] = member;
        }
    }
}
