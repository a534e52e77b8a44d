/* Continuous samples on the grid: independent inputs, and targets that are the overlaps' sums. */
#include "sim/grid/grid.h"

#include "core/memory.h"
#include <string.h>

constexpr size_t TILE = 8; /* samples whose targets are summed side by side, as two quads */

static double largest_input(const grid_config *config)
{
    if (config->distribution == GAUSSIAN)
        return INFINITY;
    return sqrt(config->distribution == UNIFORM ? 3 * config->variance : config->variance);
}

static hebb_range target_range(const grid *self)
{
    const overlaps *shared = &self->overlaps;
    size_t outputs = self->base.base.facts.outputs;
    double widest = 0, squares = 0;
    for (size_t i = 0; i < outputs; i++) {
        double covered = 0;
        for (size_t k = shared->starts[i]; k < shared->starts[i + 1]; k++) {
            covered += shared->areas[k];
            squares += shared->areas[k] * shared->areas[k];
        }
        widest = fmax(widest, covered);
    }
    double noise = self->config.noise;
    double most = noise > 0 ? INFINITY : widest * largest_input(&self->config);
    double signal = self->config.variance * squares / (double)outputs;
    return (hebb_range){.least = -most, .most = most, .mean_square = signal + noise * noise};
}

void continuous_prepare(grid *self)
{
    static const double kurtosis[] = {[UNIFORM] = 1.8, [GAUSSIAN] = 3, [SIGN] = 1};
    hebb_source *facts = &self->base.base.facts;
    double n = (double)facts->inputs, variance = self->config.variance;
    double most = largest_input(&self->config);
    facts->input = (hebb_range){.least = -most, .most = most, .mean_square = variance};
    facts->target = target_range(self);
    facts->max_norm2 = isinf(most) ? variance * gaussian_max_norm2(n, n, 1) : n * most * most;
    facts->independent = true;
    facts->kurtosis = kurtosis[self->config.distribution];
    facts->noise = self->config.noise;
    self->mean_product = 0;
    set_nibbles(self, -most, most);
}

/* Words are most of the cost, so a value takes 24 bits. Three quarters of a tile's values take the
 * top of a word each, and the last quarter the bytes that those leave. */
HEBB_VECTORISED static void grid_uniform_values(const uint32_t *words, size_t count, size_t quarter,
                                                double most, double *values)
{
    double step = most * 0x1p-23;
    size_t first_left = smaller(count, 3 * quarter);
#pragma omp simd
    for (size_t k = 0; k < first_left; k++)
        values[k] = (((int32_t)words[k] >> 8) + 0.5) * step;
#pragma omp simd
    for (size_t k = 0; k < count - first_left; k++) {
        uint32_t left = words[k] << 24 | (words[quarter + k] & 0xFF) << 16 |
                        (words[2 * quarter + k] & 0xFF) << 8;
        values[first_left + k] = (((int32_t)left >> 8) + 0.5) * step;
    }
}

HEBB_VECTORISED static void grid_sign_values(const grid *self, const uint32_t *words, size_t count,
                                             double *values)
{
    for (size_t k = 0; k < count; k += 32)
        expand_bits(self, words[k / 32], smaller(32, count - k), values + k);
}

/* Few lines can be on their way at once, so claims are spread over the steps that need no memory.
 * This claims the inputs, and up to half as many targets. */
static void draw_words_and_claim(gsl_rng *rng, uint32_t *words, size_t count, const double *inputs,
                                 const double *targets, size_t target_count)
{
    constexpr size_t VALUES = 4 * (size_t)HEBB_LANES;
    constexpr size_t WORDS = 3 * (size_t)HEBB_LANES;
    word_source next = words_of(rng);
    for (size_t word = 0, value = 0; word < count; word += WORDS, value += VALUES) {
        for (size_t k = value; k < value + VALUES; k += HEBB_LANES)
            claim_line(inputs + k);
        for (size_t k = value / 2; k < smaller((value + VALUES) / 2, target_count); k += HEBB_LANES)
            claim_line(targets + k);
        draw_words(next, words + word, smaller(WORDS, count - word));
    }
}

static void draw_inputs(const grid *self, gsl_rng *rng, size_t samples, uint32_t *words,
                        double *values, const double *targets)
{
    const hebb_source *facts = &self->base.base.facts;
    size_t count = samples * facts->inputs;
    if (self->config.distribution == UNIFORM) {
        size_t quarter = TILE / 4 * facts->inputs;
        draw_words_and_claim(rng, words, smaller(count, 3 * quarter), values, targets,
                             targets ? samples * facts->outputs : 0);
        grid_uniform_values(words, count, quarter, facts->input.most, values);
    } else if (self->config.distribution == SIGN) {
        random_words(rng, words, pieces(count, 32));
        grid_sign_values(self, words, count, values);
    } else {
        random_normals(rng, sqrt(self->config.variance), values, count);
    }
}

/* A tile holds each unit's samples together, so an overlap is one step on whole vectors. Half a
 * tile's lines are claimed meanwhile. */
HEBB_VECTORISED static void grid_sum_tile(const overlaps *shared, size_t outputs,
                                          const double *inputs, double *targets,
                                          const double *to_claim)
{
    const size_t *starts = shared->starts;
    const uint32_t *columns = shared->columns;
    const double *areas = shared->areas;
    size_t k = 0;
    for (size_t i = 0; i < outputs; i++) {
        if (i % 2)
            claim_line(to_claim + i / 2 * HEBB_LANES);
        quad early = {}, late = {};
        for (size_t end = starts[i + 1]; k < end; k++) {
            const quad *input = (const quad *)(inputs + (size_t)columns[k] * TILE);
            early += areas[k] * input[0];
            late += areas[k] * input[1];
        }
        quad *target = (quad *)(targets + i * TILE);
        target[0] = early;
        target[1] = late;
    }
}

static void add_target_noise(const draw_request *request, size_t outputs, double deviation)
{
    if (deviation == 0)
        return;
    generator room;
    gsl_rng *rng = stream_open(&request->from, FOR_NOISE, request->chunk, &room);
    double noise[512];
    for (size_t first = 0, total = request->count * outputs; first < total;
         first += COUNT_OF(noise)) {
        size_t count = smaller(COUNT_OF(noise), total - first);
        random_normals(rng, deviation, noise, count);
        for (size_t k = 0; k < count; k++)
            request->targets[first + k] += noise[k];
    }
}

size_t continuous_scratch_bytes(const grid *self)
{
    const hebb_source *facts = &self->base.base.facts;
    return (facts->inputs + facts->outputs) * TILE * sizeof(double);
}

void continuous_draw(const grid *self, const draw_request *request)
{
    size_t n = self->base.base.facts.inputs, m = self->base.base.facts.outputs;
    double *input_tile = request->scratch, *target_tile = input_tile + n * TILE;
    generator room;
    gsl_rng *rng = stream_open(&request->from, FOR_INPUTS, request->chunk, &room);
    for (size_t first = 0; first < request->count; first += TILE) {
        size_t count = smaller(TILE, request->count - first);
        double *inputs = request->inputs + first * n;
        double *targets = request->targets ? request->targets + first * m : nullptr;
        draw_inputs(self, rng, count, request->scratch, inputs, targets);
        if (!targets)
            continue;
        if (count < TILE)
            memset(input_tile, 0, n * TILE * sizeof *input_tile);
        matrix_copy(input_tile, TILE, hebb_transposed(hebb_view(inputs, count, n, n)));
        grid_sum_tile(&self->overlaps, m, input_tile, target_tile, targets + count * m / 2);
        matrix_copy(targets, m, hebb_transposed(hebb_view(target_tile, m, count, TILE)));
    }
    if (request->targets)
        add_target_noise(request, m, self->config.noise);
}
