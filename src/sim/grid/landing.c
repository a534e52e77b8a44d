/* Builds and searches the tables that say where a random point lands. */
#include "sim/grid/landing.h"

#include "core/memory.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Lists the overlaps input by input, with their areas in `ends` for now. */
static void sort_by_input(landing *self, const overlaps *from, size_t inputs, size_t outputs)
{
    for (size_t k = 0; k < from->starts[outputs]; k++)
        self->starts[from->columns[k]]++;
    size_t total = 0;
    for (size_t j = 0; j < inputs; j++) {
        total += self->starts[j] + 1;
        self->starts[j] = total - 1;
        self->outputs[total - 1] = NO_OUTPUT;
    }
    self->starts[inputs] = total;
    /* Each list fills from its end, which leaves `starts` at its beginning. */
    for (size_t i = 0; i < outputs; i++)
        for (size_t k = from->starts[i]; k < from->starts[i + 1]; k++) {
            size_t piece = --self->starts[from->columns[k]];
            self->outputs[piece] = (uint32_t)i;
            self->ends[piece] = from->areas[k];
        }
}

static void lay_out(landing *self, size_t input)
{
    double *ends = self->ends + self->starts[input];
    size_t count = self->starts[input + 1] - self->starts[input];
    uint8_t *bins = self->bins + input * LANDING_BINS;
    memset(bins, LANDING_UNSURE, LANDING_BINS);
    double start = 0;
    for (size_t piece = 0; piece < count; piece++) {
        double end = piece + 1 < count ? start + ends[piece] : 1;
        ends[piece] = end < 1 - 1e-12 ? end : 1; /* a covered cell loses no point to rounding */
        size_t first = (size_t)ceil(start * LANDING_BINS);
        size_t past = (size_t)(ends[piece] * LANDING_BINS);
        if (piece < LANDING_UNSURE && first < past)
            memset(bins + first, (int)piece, past - first);
        start = ends[piece];
    }
}

bool landing_init(landing *self, const overlaps *from, size_t inputs, size_t outputs,
                  hebb_error *error)
{
    size_t count = from->starts[outputs] + inputs;
    self->starts = allocate(inputs + 1, sizeof *self->starts, error);
    self->outputs = allocate(count, sizeof *self->outputs, error);
    self->ends = allocate(count, sizeof *self->ends, error);
    self->bins = reserve(inputs, LANDING_BINS, error);
    if (!self->starts || !self->outputs || !self->ends || !self->bins)
        return false;
    sort_by_input(self, from, inputs, outputs);
    for (size_t j = 0; j < inputs; j++)
        lay_out(self, j);
    return true;
}

void landing_free(landing *self)
{
    free(self->starts);
    free(self->outputs);
    free(self->ends);
    free(self->bins);
}

__attribute__((cold, noinline)) static uint32_t search(const landing *self, size_t input,
                                                       size_t byte, gsl_rng *more)
{
    uint32_t word = 0;
    random_words(more, &word, 1);
    double point = ((double)byte + word * 0x1p-32) / LANDING_BINS;
    size_t piece = self->starts[input];
    for (size_t left = self->starts[input + 1] - piece; left > 1; left -= left / 2)
        piece += self->ends[piece + left / 2 - 1] <= point ? left / 2 : 0;
    return self->outputs[piece];
}

void landing_add_outputs(const landing *self, const uint32_t *bins, size_t count, gsl_rng *more,
                         uint32_t *places)
{
    const landing table = *self;
#pragma GCC unroll 4
    for (size_t k = 0; k < count; k++) {
        size_t input = bins[k] / LANDING_BINS, piece = table.bins[bins[k]];
        places[k] += piece == LANDING_UNSURE ? search(self, input, bins[k] % LANDING_BINS, more)
                                             : table.outputs[table.starts[input] + piece];
    }
}
