/* Recasts any rule's network as threshold units, and rounds their weights to fixed point. */
#include "sim/patterns/units.h"
#include "core/matrix.h"
#include "core/team.h"
#include <string.h>

enum {
    FULL_SCALE = 1 << 29, /* no net input passes it, and no change of one passes twice that */
    ROWS_AT_ONCE = 8,
    SUM_LANES = 16,
};

/* A net input this near the threshold, as a share of its row's sum of |w|, is a tie: black. */
static const double TIE = 1e-9;

/* Outputs that grow by more than this factor when they are fed back are sums of votes. */
static const double SWELLING = 1.5;

static bool all_zero_one(const readout *how)
{
    return how->white_input == 0 && how->white_target == 0;
}

static bool may_recast(const readout *how)
{
    return how->activation == HEBB_NOISY_OR || all_zero_one(how);
}

/* The net input at which the output is halfway between white and black. */
static double halfway(const readout *how)
{
    if (how->activation == HEBB_NOISY_OR)
        return M_LN2;
    if (how->white_target < 0 || how->activation == HEBB_STEP || how->activation == HEBB_SIGN)
        return 0;
    return how->activation == HEBB_TANH ? atanh(0.5) : 0.5;
}

/* Noisy-OR reaches a half where the sum of -log(1 - w) reaches log 2. A term past that is enough
 * alone, so it may be capped. */
static double evidence(double weight)
{
    return weight <= 0 ? 0 : weight >= 0.75 ? 2 * M_LN2 : -log1p(-weight);
}

/* With inputs of 0 and 1 and no negative weight, as from an outstar, each black pixel casts a vote
 * for each unit. A network whose outputs estimate its targets gives them back unchanged when it is
 * fed them, but a sum of votes swells. Returns the mean vote that makes a unit black, or 0 if the
 * weights are not votes. `outputs` is room for the answer to an all-black picture. */
static double winning_vote(const double *weights, size_t pixels, double *outputs)
{
    double largest = 0, once = 0, twice = 0;
    for (size_t i = 0; i < pixels; i++) {
        double sum = 0;
        for (const double *w = weights + i * pixels; w < weights + (i + 1) * pixels; w++) {
            if (*w < 0)
                return 0;
            sum += *w;
            largest = *w > largest ? *w : largest;
        }
        outputs[i] = sum;
        once += sum;
    }
    for (size_t i = 0; i < pixels; i++)
        twice += dot(weights + i * pixels, outputs, pixels);
    return twice > SWELLING * fmax(largest, 1) * once ? largest / 2 : 0;
}

static void recast(units *self, const readout *how, double *copy)
{
    size_t n = self->pixels;
    bool noisy_or = how->activation == HEBB_NOISY_OR;
    bool may_vote = how->activation == HEBB_LINEAR && all_zero_one(how);
    double vote = may_vote ? winning_vote(self->weights, n, copy) : 0;
    if (!noisy_or && vote == 0)
        return;
    for (size_t k = 0; k < n * n; k++)
        copy[k] = noisy_or ? evidence(self->weights[k]) : self->weights[k] - vote;
    for (size_t i = 0; how->zero_diagonal && i < n; i++)
        copy[i * n + i] = 0;
    self->weights = copy;
    if (vote != 0)
        self->threshold = 0;
}

HEBB_VECTORISED static double row_magnitude(const double *row, size_t count)
{
    double lanes[SUM_LANES] = {0}, sum = 0;
    size_t j = 0;
    for (; j + SUM_LANES <= count; j += SUM_LANES) {
#pragma GCC unroll 16
        for (size_t k = 0; k < SUM_LANES; k++)
            lanes[k] += fabs(row[j + k]);
    }
    for (; j < count; j++)
        sum += fabs(row[j]);
    for (size_t k = 0; k < SUM_LANES; k++)
        sum += lanes[k];
    return sum;
}

static bool is_blank(const double *weights, size_t pixels)
{
    for (size_t i = 0; i < pixels; i++)
        if (row_magnitude(weights + i * pixels, pixels) != 0)
            return false;
    return true;
}

/* Turns ROWS_AT_ONCE rows into the same lanes of a strip's columns. */
HEBB_VECTORISED static void round_rows_into_lanes(const double *const *rows, const double *scales,
                                                  size_t pixels, int32_t *lanes)
{
    for (size_t j = 0; j < pixels; j++) {
#pragma GCC unroll 8
        for (size_t k = 0; k < ROWS_AT_ONCE; k++)
            lanes[j * WORD_BITS + k] = (int32_t)(rows[k][j] * scales[k]);
    }
}

/* Spare lanes repeat the first row, at a scale of 0. */
static void prepare_rows(const units *self, size_t first, int32_t *lanes)
{
    size_t n = self->pixels;
    const double *rows[ROWS_AT_ONCE];
    double scales[ROWS_AT_ONCE] = {0};
    bool finite = true;
    for (size_t k = 0, i = first; k < ROWS_AT_ONCE; k++, i++) {
        rows[k] = self->weights + (i < n ? i : 0) * n;
        double magnitude = row_magnitude(rows[k], n), reach = magnitude + self->threshold;
        finite &= isfinite(magnitude) != 0;
        if (i >= n)
            continue;
        self->magnitudes[i] = magnitude;
        self->scales[i] = reach > 1e-280 ? FULL_SCALE / reach : 0;
        scales[k] = self->scales[i] * (1 - self->white);
    }
    if (lanes && finite)
        round_rows_into_lanes(rows, scales, n, lanes);
}

static void prepare_strip(void *context, size_t strip, void *scratch)
{
    (void)scratch;
    const units *self = context;
    for (size_t k = 0; k < WORD_BITS; k += ROWS_AT_ONCE)
        prepare_rows(self, strip * WORD_BITS + k,
                     self->strips ? self->strips + strip * self->pixels * WORD_BITS + k : NULL);
}

/* Returns the room for recast weights. */
static double *lay_out(units *self, const readout *how, bool with_strips, carver *room)
{
    size_t n = self->pixels;
    self->magnitudes = carve(room, n, sizeof(double));
    self->scales = carve(room, n, sizeof(double));
    self->strips = with_strips ? carve(room, round_up(n, WORD_BITS) * n, sizeof(int32_t)) : NULL;
    return carve(room, may_recast(how) ? n * n : 0, sizeof(double));
}

size_t units_bytes(size_t pixels, const readout *how, bool with_strips)
{
    carver sizes = {0};
    lay_out(&(units){.pixels = pixels}, how, with_strips, &sizes);
    return sizes.used;
}

void units_init(units *self, const double *weights, size_t pixels, const readout *how,
                bool with_strips, void *room)
{
    /* Each pixel that differs from the pattern that the sum began with costs under 1. */
    *self = (units){.pixels = pixels,
                    .words = words_for(pixels),
                    .white = how->white_input,
                    .threshold = halfway(how),
                    .weights = weights,
                    .doubt = (int32_t)pixels + 4,
                    .finite = true,
                    .blank = is_blank(weights, pixels)};
    if (self->blank)
        return;
    recast(self, how, lay_out(self, how, with_strips, &(carver){.base = room}));
    (void)team_for(self->words, 0, prepare_strip, self); /* with no scratch, it cannot fail */
    for (size_t i = 0; i < pixels; i++)
        self->finite &= isfinite(self->magnitudes[i]) != 0;
}

/* Spare lanes are white beyond doubt. */
HEBB_VECTORISED static void round_net_inputs(const units *self, const double *sums, size_t count,
                                             int32_t *nets)
{
    size_t n = self->pixels;
    double threshold = self->threshold;
    for (size_t first = 0; first < n; first += WORD_BITS) {
        size_t used = smaller(WORD_BITS, n - first);
        const double *scales = self->scales + first;
        for (size_t p = 0; p < count; p++, nets += WORD_BITS) {
            const double *part = sums + p * n + first;
#pragma omp simd
            for (size_t k = 0; k < used; k++)
                nets[k] = (int32_t)((part[k] - threshold) * scales[k]);
            for (size_t k = used; k < WORD_BITS; k++)
                nets[k] = -FULL_SCALE;
        }
    }
}

void units_net_inputs(const units *self, const uint32_t *patterns, size_t count, int32_t *nets,
                      double *work)
{
    size_t n = self->pixels;
    double *inputs = work, *sums = work + count * n;
    for (size_t p = 0; p < count; p++)
        bits_to_values(patterns + p * self->words, n, self->white, inputs + p * n);
    multiply(sums, n, 0, 1, hebb_view(inputs, count, n, n),
             hebb_transposed(hebb_view(self->weights, n, n, n)));
    round_net_inputs(self, sums, count, nets);
}

bool units_decide(const units *self, size_t unit, const uint32_t *state, double *work)
{
    bits_to_values(state, self->pixels, self->white, work);
    double net = dot(self->weights + unit * self->pixels, work, self->pixels);
    return net >= self->threshold - TIE * self->magnitudes[unit];
}
