/* Recasts any rule's network as threshold units, and rounds their weights to fixed point. */
#include "sim/patterns/units.h"
#include "core/matrix.h"
#include "core/team.h"
#include <string.h>

/* No net input passes it, and no change of one passes twice that. */
constexpr int FULL_SCALE = 1 << 29;

constexpr size_t ROWS_AT_ONCE = 8;
constexpr size_t SUM_LANES = 16;

/* A net input this near the threshold, as a share of its row's sum of |w|, is a tie: black. */
constexpr double TIE = 1e-9;

/* Outputs that grow by more than this factor when they are fed back are sums of votes. */
constexpr double SWELLING = 1.5;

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

typedef struct {
    double sum, magnitude;
} row_totals;

HEBB_VECTORISED static row_totals total_row(const double *row, size_t count)
{
    double sums[SUM_LANES] = {}, magnitudes[SUM_LANES] = {};
    row_totals all = {0, 0};
    size_t j = 0;
    for (; j + SUM_LANES <= count; j += SUM_LANES) {
#pragma GCC unroll 16
        for (size_t k = 0; k < SUM_LANES; k++) {
            sums[k] += row[j + k];
            magnitudes[k] += fabs(row[j + k]);
        }
    }
    for (; j < count; j++)
        all = (row_totals){all.sum + row[j], all.magnitude + fabs(row[j])};
    for (size_t k = 0; k < SUM_LANES; k++)
        all = (row_totals){all.sum + sums[k], all.magnitude + magnitudes[k]};
    return all;
}

static bool is_blank(const double *weights, size_t pixels)
{
    for (size_t i = 0; i < pixels; i++)
        if (total_row(weights + i * pixels, pixels).magnitude != 0)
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

/* Returns the scale from the unit's net input to fixed point, or NAN if its weights overflow. */
static double prepare_unit(const units *self, size_t unit)
{
    row_totals row = total_row(self->weights + unit * self->pixels, self->pixels);
    double reach = row.magnitude + self->threshold, scale = reach > 1e-280 ? FULL_SCALE / reach : 0;
    self->magnitudes[unit] = row.magnitude;
    if (!isfinite(row.magnitude))
        return NAN;
    self->all_white[unit] = (int32_t)((self->white * row.sum - self->threshold) * scale);
    return scale;
}

/* Spare lanes repeat the first row at a scale of 0, and are white beyond doubt. */
static void prepare_rows(const units *self, size_t first, int32_t *lanes)
{
    size_t n = self->pixels;
    const double *rows[ROWS_AT_ONCE];
    double scales[ROWS_AT_ONCE];
    for (size_t k = 0, i = first; k < ROWS_AT_ONCE; k++, i++) {
        self->all_white[i] = -FULL_SCALE;
        rows[k] = self->weights + (i < n ? i : 0) * n;
        scales[k] = i < n ? prepare_unit(self, i) * (1 - self->white) : 0;
        if (isnan(scales[k]))
            return;
    }
    round_rows_into_lanes(rows, scales, n, lanes);
}

static void prepare_strip(void *context, size_t strip, void *)
{
    const units *self = context;
    for (size_t k = 0; k < WORD_BITS; k += ROWS_AT_ONCE)
        prepare_rows(self, strip * WORD_BITS + k,
                     self->strips + strip * self->pixels * WORD_BITS + k);
}

/* Returns the room for recast weights. */
static double *lay_out(units *self, const readout *how, carver *room)
{
    size_t n = self->pixels;
    self->magnitudes = carve(room, n, sizeof(double));
    self->all_white = carve(room, round_up(n, WORD_BITS), sizeof(int32_t));
    self->strips = carve(room, round_up(n, WORD_BITS) * n, sizeof(int32_t));
    return carve(room, may_recast(how) ? n * n : 0, sizeof(double));
}

size_t units_bytes(size_t pixels, const readout *how)
{
    carver sizes = {};
    lay_out(&(units){.pixels = pixels}, how, &sizes);
    return sizes.used;
}

void units_init(units *self, const double *weights, size_t pixels, const readout *how, void *room)
{
    /* Rounding costs under 1 for each black pixel. */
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
    recast(self, how, lay_out(self, how, &(carver){.base = room}));
    (void)team_for(self->words, 0, prepare_strip, self); /* with no scratch, it cannot fail */
    for (size_t i = 0; self->finite && i < pixels; i++)
        self->finite = isfinite(self->magnitudes[i]);
}

bool units_decide(const units *self, size_t unit, const uint32_t *state, double *work)
{
    bits_to_values(state, self->pixels, self->white, work);
    double net = dot(self->weights + unit * self->pixels, work, self->pixels);
    return net >= self->threshold - TIE * self->magnitudes[unit];
}
