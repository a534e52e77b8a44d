/* Continuous samples on the grid: independent inputs, and targets that are the overlaps' sums. */
#include "sim/grid/grid.h"

#include "core/memory.h"

enum {
    TILE = 8 /* samples whose targets are summed side by side, as two quads */
};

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

/* Words are most of the cost, so a value takes 24 bits, as a normal one does. Three quarters of a
 * tile's values take the top of a word each, and the last quarter the bytes that those leave. */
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

/* Other cores read the samples' lines last, and taking them back is slow. So they are asked for
 * early, and spread over the steps that need no memory, since few can be on their way at once. */
static inline void claim_line(const double *line)
{
#ifdef __x86_64__
    __asm__("prefetchw %a0" : : "p"(line));
#else
    __builtin_prefetch(line, 1);
#endif
}

/* Claims the inputs, and up to half as many targets. */
static void draw_words_and_claim(gsl_rng *rng, uint32_t *words, size_t count, const double *inputs,
                                 const double *targets, size_t target_count)
{
    enum {
        VALUES = 4 * HEBB_LANES,
        WORDS = 3 * HEBB_LANES
    };
    for (size_t word = 0, value = 0; word < count; word += WORDS, value += VALUES) {
        for (size_t k = value; k < value + VALUES; k += HEBB_LANES)
            claim_line(inputs + k);
        for (size_t k = value / 2; k < smaller((value + VALUES) / 2, target_count); k += HEBB_LANES)
            claim_line(targets + k);
        random_words(rng, words + word, smaller(WORDS, count - word));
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

/* Four of the eight values in two quads. GCC has the first spelling only from version 12. */
#ifdef __clang__
#define PICK __builtin_shufflevector
#else
typedef int64_t quad_positions __attribute__((vector_size(32)));
#define PICK(a, b, ...) __builtin_shuffle(a, b, (quad_positions){__VA_ARGS__})
#endif

static inline void transpose_square(double *to, size_t to_stride, const double *from,
                                    size_t from_stride)
{
    quad a = *(const quad *)from, b = *(const quad *)(from + from_stride);
    quad c = *(const quad *)(from + 2 * from_stride), d = *(const quad *)(from + 3 * from_stride);
    quad even_ab = PICK(a, b, 0, 4, 2, 6), odd_ab = PICK(a, b, 1, 5, 3, 7);
    quad even_cd = PICK(c, d, 0, 4, 2, 6), odd_cd = PICK(c, d, 1, 5, 3, 7);
    *(quad *)to = PICK(even_ab, even_cd, 0, 1, 4, 5);
    *(quad *)(to + to_stride) = PICK(odd_ab, odd_cd, 0, 1, 4, 5);
    *(quad *)(to + 2 * to_stride) = PICK(even_ab, even_cd, 2, 3, 6, 7);
    *(quad *)(to + 3 * to_stride) = PICK(odd_ab, odd_cd, 2, 3, 6, 7);
}

/* Between `count` samples, a row each, and a tile, which holds each unit's samples together. */
HEBB_VECTORISED static void grid_into_tile(double *tile, const double *rows, size_t count,
                                           size_t units)
{
    size_t j = 0;
    for (; count == TILE && j + 4 <= units; j += 4) {
        transpose_square(tile + j * TILE, TILE, rows + j, units);
        transpose_square(tile + j * TILE + 4, TILE, rows + 4 * units + j, units);
    }
    for (; j < units; j++)
        for (size_t s = 0; s < TILE; s++)
            tile[j * TILE + s] = s < count ? rows[s * units + j] : 0;
}

HEBB_VECTORISED static void grid_out_of_tile(double *rows, const double *tile, size_t count,
                                             size_t units)
{
    size_t i = 0;
    for (; count == TILE && i + 4 <= units; i += 4) {
        transpose_square(rows + i, units, tile + i * TILE, TILE);
        transpose_square(rows + 4 * units + i, units, tile + i * TILE + 4, TILE);
    }
    for (; i < units; i++)
        for (size_t s = 0; s < count; s++)
            rows[s * units + i] = tile[i * TILE + s];
}

/* On tiles, each overlap is one step on whole vectors. It claims half a tile's lines meanwhile. */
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
        quad early = {0}, late = {0};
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
        double *targets = request->targets ? request->targets + first * m : NULL;
        draw_inputs(self, rng, count, request->scratch, inputs, targets);
        if (!targets)
            continue;
        grid_into_tile(input_tile, inputs, count, n);
        grid_sum_tile(&self->overlaps, m, input_tile, target_tile, targets + count * m / 2);
        grid_out_of_tile(targets, target_tile, count, m);
    }
    if (request->targets)
        add_target_noise(request, m, self->config.noise);
}
