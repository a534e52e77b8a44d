/* u = known, from the optimum w*, as in the paper's experiment.
 *
 * A unit's gain in a sample is t over the product of all its factors 1 - w* x. A stored weight is
 * the sum of the gains while its input was on, and the unit's state has the sum of them all. The
 * weight's own factor, which u leaves out, is then a constant that reading puts back.
 *
 * An input with w* = 1 is "sure". While it is on, u is 0 for the unit's other weights, which skip
 * the sample. The sure input's own weight takes it, unless a second sure input is on too. */
#ifndef MODIFIED_HEBB_KNOWN_H
#define MODIFIED_HEBB_KNOWN_H

#include "bits.h"
#include "method.h"

constexpr size_t WIDTH = 2 * (size_t)HEBB_LANES; /* units in a panel */

typedef struct {
    alignas(64) double of[WIDTH];
} per_unit;

/* A panel's state is a row of each of these, a number for each unit. The last runs on, with a
 * number for each sure input of each unit in turn. */
enum {
    GAIN_SUMS,
    FREE_SAMPLES, /* those with no sure input on */
    SOLE_SAMPLES, /* those in which it was the only sure input on */
};

/* Allows for rounding in the optimum. */
IN_KERNEL bool is_sure(double optimum)
{
    return optimum > 1 - 1e-12;
}

static size_t known_unit_state(const hebb_source *source)
{
    const hebb_sparse *optimum = source->optimum;
    size_t most = 0;
    for (size_t i = 0; i < source->outputs; i++) {
        size_t sure = 0;
        for (size_t k = optimum->starts[i]; k < optimum->starts[i + 1]; k++)
            sure += is_sure(optimum->values[k]);
        most = sure > most ? sure : most;
    }
    return SOLE_SAMPLES + most;
}

static hebb_memory known_memory(const hebb_source *source)
{
    return (hebb_memory){
        .unit_state = known_unit_state(source),
        .digest = bits_bytes(source),
        .panel_units = WIDTH,
        .by_input = true,
    };
}

/* One word of a batch, as one panel sees it. */
typedef struct {
    const hebb_sparse *optimum;
    const hebb_panel *panel;
    const uint64_t *inputs, *targets;
    uint64_t present; /* a bit for each sample that exists */
    size_t length;    /* their number */
    per_unit *gains;
} word_view;

/* Multiplies the gain of unit i by ratio[i] in the samples that `where[i]` marks. */
IN_KERNEL void scale_gains(const word_view *word, const uint64_t *where, const double *ratio)
{
    per_unit *restrict gains = word->gains;
    for (size_t s = 0; s < word->length; s++) {
        uint64_t bit = (uint64_t)1 << s;
#pragma omp simd
        for (size_t i = 0; i < WIDTH; i++) {
            double factor = ratio[i];
            gains[s].of[i] *= (where[i] & bit) == 0 ? 1 : factor;
        }
    }
}

/* Sets each gain to its target, as -1 or +1. */
IN_KERNEL void start_gains(const word_view *word)
{
    uint64_t on[WIDTH] = {};
    memcpy(on, word->targets + word->panel->first, word->panel->units * sizeof *on);
    per_unit *restrict gains = word->gains;
    for (size_t s = 0; s < word->length; s++) {
        uint64_t bit = (uint64_t)1 << s;
#pragma omp simd
        for (size_t i = 0; i < WIDTH; i++)
            gains[s].of[i] = (on[i] & bit) == 0 ? -1 : 1;
    }
}

/* Divides by the factors of the inputs that are not sure, one input of every unit at a time.
 * Returns whether it met a sure one. */
IN_KERNEL bool divide_gains(const word_view *word)
{
    const hebb_sparse *optimum = word->optimum;
    const size_t *starts = optimum->starts + word->panel->first;
    bool any_sure = false;
    for (size_t turn = 0;; turn++) {
        uint64_t where[WIDTH] = {};
        double ratio[WIDTH] = {};
        bool more = false;
        for (size_t i = 0; i < word->panel->units; i++) {
            size_t k = starts[i] + turn;
            if (k >= starts[i + 1])
                continue;
            more = true;
            if (is_sure(optimum->values[k])) {
                any_sure = true;
            } else {
                where[i] = word->inputs[optimum->columns[k]];
                ratio[i] = 1 / (1 - optimum->values[k]);
            }
        }
        if (!more)
            return any_sure;
        scale_gains(word, where, ratio);
    }
}

/* Gives unit i's sure inputs their own samples, and returns all in which any of them is on. */
IN_KERNEL uint64_t credit_sure_inputs(const word_view *word, size_t i, double **sole_samples)
{
    const hebb_sparse *optimum = word->optimum;
    const hebb_panel *panel = word->panel;
    const size_t *starts = optimum->starts + panel->first + i;
    uint64_t any = 0, several = 0;
    for (size_t k = starts[0]; k < starts[1]; k++) {
        uint64_t on = is_sure(optimum->values[k]) ? word->inputs[optimum->columns[k]] : 0;
        several |= any & on;
        any |= on;
    }
    for (size_t k = starts[0]; k < starts[1]; k++) {
        if (!is_sure(optimum->values[k]))
            continue;
        uint64_t sole = word->inputs[optimum->columns[k]] & ~several;
        *(*sole_samples)++ += (double)count_bits(sole);
        double sum = 0;
        for (; sole; sole &= sole - 1)
            sum += word->gains[__builtin_ctzll(sole)].of[i];
        panel->weights[optimum->columns[k] * panel->stride + i] += sum;
    }
    return any;
}

/* Zeroes the gains where u is 0, and those of the spare units, and counts the samples left. */
IN_KERNEL void skip_blocked_samples(const word_view *word, bool any_sure)
{
    size_t units = word->panel->units;
    double *state = word->panel->state, *sole_samples = state + SOLE_SAMPLES * units;
    uint64_t blocked[WIDTH];
    memset(blocked, 0xff, sizeof blocked);
    for (size_t i = 0; i < units; i++) {
        blocked[i] = any_sure ? credit_sure_inputs(word, i, &sole_samples) : 0;
        state[FREE_SAMPLES * units + i] += (double)count_bits(word->present & ~blocked[i]);
    }
    if (any_sure || units < WIDTH)
        scale_gains(word, blocked, (const double[WIDTH]){});
}

IN_KERNEL void add_to_gain_sums(const word_view *word)
{
    per_unit sums = {};
    for (size_t s = 0; s < word->length; s++) {
#pragma omp simd
        for (size_t i = 0; i < WIDTH; i++)
            sums.of[i] += word->gains[s].of[i];
    }
    for (size_t i = 0; i < word->panel->units; i++)
        word->panel->state[GAIN_SUMS * word->panel->units + i] += sums.of[i];
}

KERNEL void known_update(const hebb_batch *batch, const hebb_panel *panel)
{
    const hebb_source *source = batch->setup->source;
    per_unit gains[HEBB_WORD_BITS];
    for (size_t w = 0; w * HEBB_WORD_BITS < batch->count; w++) {
        size_t count = samples_in_word(batch, w);
        word_view word = {
            .optimum = source->optimum,
            .panel = panel,
            .inputs = input_bits(batch, w),
            .targets = target_bits(batch, w),
            .present = UINT64_MAX >> (HEBB_WORD_BITS - count),
            .length = count,
            .gains = gains,
        };
        start_gains(&word);
        skip_blocked_samples(&word, divide_gains(&word));
        add_to_gain_sums(&word);
        batch->host->add_packed(panel->weights, panel->stride,
                                (hebb_packed){.words = word.inputs, .values = source->inputs},
                                hebb_view(gains->of, count, panel->stride, WIDTH));
    }
}

/* Turns unit i's sums into means of (x - p) / (2 p (1 - p)) times the gain, with each weight's own
 * factor put back. Returns how many weights had no samples. */
IN_KERNEL size_t read_unit(const hebb_reading *reading, size_t i, double gain_sum,
                           double free_samples, const double **sole_samples)
{
    const hebb_source *source = reading->setup->source;
    const hebb_sparse *optimum = source->optimum;
    double *row = reading->weights + i * source->inputs;
    double p = source->input.occupancy, spread = 2 * p * (1 - p);
    size_t undetermined = free_samples > 0 ? 0 : source->inputs, j = 0;
    double scale = free_samples > 0 ? 1 / (spread * free_samples) : 0;
    for (size_t k = optimum->starts[i];; k++, j++) {
        size_t next = k < optimum->starts[i + 1] ? optimum->columns[k] : source->inputs;
#pragma omp simd
        for (size_t between = j; between < next; between++)
            row[between] = (row[between] - p * gain_sum) * scale;
        j = next;
        if (j == source->inputs)
            return undetermined;
        double w = optimum->values[k];
        if (is_sure(w)) {
            double samples = free_samples + *(*sole_samples)++;
            undetermined -= free_samples == 0 && samples > 0;
            row[j] = ((1 - p) * row[j] - p * gain_sum) / (spread * at_least(samples, 1));
        } else {
            row[j] = ((1 - p) * (1 - w) * row[j] - p * (gain_sum - row[j])) * scale;
        }
    }
}

KERNEL size_t known_read(const hebb_reading *reading)
{
    const hebb_source *source = reading->setup->source;
    size_t unit_state = known_unit_state(source), undetermined = 0;
    for (size_t first = 0; first < source->outputs; first += WIDTH) {
        size_t units = source->outputs - first < WIDTH ? source->outputs - first : WIDTH;
        const double *state = reading->unit_state + first * unit_state;
        const double *sole_samples = state + SOLE_SAMPLES * units;
        for (size_t i = 0; i < units; i++)
            undetermined += read_unit(reading, first + i, state[GAIN_SUMS * units + i],
                                      state[FREE_SAMPLES * units + i], &sole_samples);
    }
    return undetermined;
}

#endif
