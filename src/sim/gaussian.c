/* The Gaussian source: inputs j and k have covariance correlation^|j - k|, and targets come from a
 * random linear map that the seed fixes. Binary targets say only whether that map's output, with
 * its noise, is at least 0. Without noise, a plane then separates each. */
#include "sim/synthetic.h"

#include "core/matrix.h"
#include "core/memory.h"
#include <stdlib.h>

typedef struct {
    size_t inputs, outputs;
    double correlation, noise;
    stream seeding;
    bool binary;
    double target_off, test_samples; /* if binary */
} gaussian_config;

static_assert(sizeof(gaussian_config) <= SOURCE_CONFIG_BYTES, "the settings must fit");

/* The arrays follow it in one block. */
typedef struct {
    synthetic base;
    const gaussian_config *config;
    hebb_sparse optimum;
    double *map, *mean_square;
    size_t *starts;
    uint32_t *columns;
} gaussian;

static const hebb_parameter parameters[] = {
    {.name = "inputs",
     .kind = HEBB_COUNT,
     .preset = "32",
     .low = 1,
     .high = MAX_UNITS,
     .help = "the number of inputs"},
    {.name = "outputs",
     .kind = HEBB_COUNT,
     .preset = "4",
     .low = 1,
     .high = MAX_UNITS,
     .help = "the number of outputs"},
    {.name = "correlation",
     .preset = "0.5",
     .low = -1,
     .high = 1,
     .above = true,
     .below = true,
     .help = "inputs j and k have covariance correlation^|j - k|"},
    NOISE_PARAMETER,
    VALUES_PARAMETER("of the targets; auto is binary for the rules that need it, else continuous"),
    {},
};

static const section gaussian_section = {"gaussian", parameters};

static bool read_binary(settings_view *view, const hebb_traits *traits, gaussian_config *config,
                        hebb_error *error)
{
    const setting *tests = setting_get(view, "run.test_samples");
    config->target_off = off_value(traits->targets);
    config->test_samples = tests->number;
    if (tests->number > 0 || traits->targets == HEBB_NONE)
        return true;
    error_set(error, HEBB_MISTAKE,
              "binary targets on [gaussian] are scored on test samples alone; use 1 or more");
    return setting_blame(tests, error);
}

static bool configure(settings_view *view, const hebb_traits *traits, void *into, hebb_error *error)
{
    if (traits->inputs == HEBB_BINARY)
        return REFUSE(error, RULE_NEEDS " binary inputs, and those of [gaussian] are continuous; "
                                        "use [grid], [patterns] or [data]");
    gaussian_config *config = into;
    settings_view spare;
    settings_view *for_targets = view_for_targets(view, traits, &spare);
    config->inputs = (size_t)setting_number(view, "gaussian.inputs");
    config->outputs = (size_t)setting_number(view, "gaussian.outputs");
    config->correlation = setting_number(view, "gaussian.correlation");
    config->noise = setting_number(for_targets, "gaussian.noise");
    return run_seeding(view, &config->seeding, error) &&
           choose_values(setting_get(for_targets, "gaussian.values"), HEBB_ANY, traits->targets,
                         &config->binary, error) &&
           (!config->binary || read_binary(for_targets, traits, config, error));
}

static void carve_arrays(gaussian *self, carver *block)
{
    size_t n = self->config->inputs, m = self->config->outputs;
    carve(block, 1, sizeof *self);
    self->map = carve(block, m * n, sizeof *self->map);
    self->mean_square = carve(block, n, sizeof *self->mean_square);
    self->starts = carve(block, m + 1, sizeof *self->starts);
    self->columns = carve(block, m * n, sizeof *self->columns);
}

/* Rows have a length of about 1. */
static void draw_map(gaussian *self)
{
    size_t n = self->config->inputs, m = self->config->outputs;
    generator room;
    gsl_rng *rng = stream_open(&self->config->seeding, FOR_MAP, 0, &room);
    random_normals(rng, 1 / sqrt((double)n), self->map, m * n);
    for (size_t i = 0; i < m; i++) {
        for (size_t j = 0; j < n; j++)
            self->columns[i * n + j] = (uint32_t)j;
        self->starts[i + 1] = (i + 1) * n;
    }
    self->optimum = (hebb_sparse){self->starts, self->columns, self->map};
}

static hebb_range unbounded(double mean_square)
{
    return (hebb_range){.least = -INFINITY, .most = INFINITY, .mean_square = mean_square};
}

static void describe_inputs(gaussian *self)
{
    hebb_source *facts = &self->base.base.facts;
    size_t n = facts->inputs;
    double strength = n > 1 ? fabs(self->config->correlation) : 0;
    double trace_of_square = (double)n, middle_row_sum = 1, covariance = 1;
    for (size_t apart = 1; apart < n && covariance > 1e-20; apart++) {
        covariance *= strength;
        trace_of_square += 2 * (double)(n - apart) * covariance * covariance;
        middle_row_sum += covariance * ((2 * apart <= n) + (2 * apart < n));
    }
    for (size_t j = 0; j < n; j++)
        self->mean_square[j] = 1;
    facts->input = unbounded(1);
    facts->mean_square = self->mean_square;
    facts->mean_norm2 = (double)n;
    facts->top_eigenvalue = middle_row_sum;                    /* Gershgorin's bound */
    facts->least_eigenvalue = (1 - strength) / (1 + strength); /* the limit for many inputs */
    facts->max_norm2 = gaussian_max_norm2((double)n, trace_of_square, middle_row_sum);
    facts->independent = strength == 0;
    facts->kurtosis = 3;
}

static double target_mean_square(const gaussian *self)
{
    const gaussian_config *config = self->config;
    double sum = 0;
    for (size_t i = 0; i < config->outputs; i++) {
        double earlier = 0; /* the sum over k < j of w_k correlation^(j - k) */
        for (size_t j = 0; j < config->inputs; j++) {
            double w = self->map[i * config->inputs + j];
            sum += w * (w + 2 * earlier);
            earlier = config->correlation * (earlier + w);
        }
    }
    return sum / (double)config->outputs + config->noise * config->noise;
}

static void describe_targets(gaussian *self)
{
    const gaussian_config *config = self->config;
    source *base = &self->base.base;
    if (config->binary) {
        base->values = "binary";
        base->facts.target = binary_range(config->target_off, 0.5);
        base->facts.noise = NAN;
        base->baseline = config->test_samples * (double)config->outputs / 2;
    } else {
        base->values = "continuous";
        base->facts.target = unbounded(target_mean_square(self));
        base->facts.noise = config->noise;
        base->facts.optimum = &self->optimum;
        base->baseline = dot(self->map, self->map, config->outputs * config->inputs);
    }
}

static source *gaussian_open(const void *settings_read, source_context *, hebb_error *error)
{
    const gaussian_config *config = settings_read;
    carver sizes = {};
    carve_arrays(&(gaussian){.config = config}, &sizes);
    if (!memory_check((double)sizes.used, "the map from gaussian.inputs to gaussian.outputs",
                      error))
        return nullptr;
    gaussian *self = allocate(1, sizes.used, error);
    if (!self)
        return nullptr;
    source *base = &self->base.base;
    base->type = &gaussian_source;
    base->measures = synthetic_measures;
    base->facts.inputs = config->inputs;
    base->facts.outputs = config->outputs;
    self->base.continuous = base;
    self->config = config;
    carve_arrays(self, &(carver){(char *)self, 0});
    draw_map(self);
    describe_inputs(self);
    describe_targets(self);
    return base;
}

static void gaussian_close(source *self)
{
    free(self);
}

constexpr size_t SIDE_BY_SIDE = 8;

/* Drawn at once, to be correlated while they are in the nearest cache. */
constexpr size_t PIECE_VALUES = 128;

/* Each input is the one before it, shrunk, plus enough that is new to keep the variance at 1.
 * Rows go side by side, since each input has to wait for the one before. */
INLINED void correlate_rows(double *rows, size_t count, size_t n, double correlation,
                            double novelty)
{
    double last[SIDE_BY_SIDE];
    for (size_t r = 0; r < count; r++)
        last[r] = rows[r * n];
    for (size_t j = 1; j < n; j++)
#pragma GCC unroll 8
        for (size_t r = 0; r < count; r++)
            rows[r * n + j] = last[r] = novelty * rows[r * n + j] + correlation * last[r];
}

static void draw_inputs(const gaussian_config *config, const draw_request *request)
{
    generator room;
    gsl_rng *rng = stream_open(&request->from, FOR_INPUTS, request->chunk, &room);
    double correlation = config->correlation, novelty = sqrt((1 - correlation) * (1 + correlation));
    size_t n = config->inputs, m = config->outputs;
    size_t piece = round_up(pieces(PIECE_VALUES, n), SIDE_BY_SIDE);
    for (size_t first = 0; first < request->count; first += piece) {
        size_t count = smaller(piece, request->count - first), r = 0;
        double *rows = request->inputs + first * n;
        for (size_t k = 0; request->targets && k < count * smaller(n, m); k += HEBB_LANES)
            claim_line(request->targets + first * m + k);
        random_normals(rng, 1, rows, count * n);
        for (; r + SIDE_BY_SIDE <= count; r += SIDE_BY_SIDE)
            correlate_rows(rows + r * n, SIDE_BY_SIDE, n, correlation, novelty);
        for (; r < count; r++)
            correlate_rows(rows + r * n, 1, n, correlation, novelty);
    }
}

static void gaussian_draw(const source *from, const draw_request *request)
{
    const gaussian *self = (const gaussian *)from;
    const gaussian_config *config = self->config;
    draw_inputs(config, request);
    if (!request->targets)
        return;
    size_t n = config->inputs, m = config->outputs;
    /* The noise goes first, since it is slow enough to hide the wait for the targets' lines. */
    generator room;
    if (config->noise > 0)
        random_normals(stream_open(&request->from, FOR_NOISE, request->chunk, &room), config->noise,
                       request->targets, request->count * m);
    multiply(request->targets, m, config->noise > 0, 1,
             hebb_view(request->inputs, request->count, n, n),
             hebb_transposed(hebb_view(self->map, m, n, n)));
    if (config->binary)
        for (size_t k = 0; k < request->count * m; k++)
            request->targets[k] = request->targets[k] >= 0 ? 1 : config->target_off;
}

static bool second_moments(const source *from, double *moments)
{
    const gaussian_config *config = ((const gaussian *)from)->config;
    size_t n = config->inputs;
    for (size_t k = 0; k < n; k++) {
        double covariance = pow(config->correlation, (double)k);
        moments[k] = fabs(covariance) > 1e-30 ? covariance : 0; /* denormals would slow LAPACK */
    }
    for (size_t j = 1; j < n; j++)
        for (size_t k = 0; k < n; k++)
            moments[j * n + k] = moments[j > k ? j - k : k - j];
    return true;
}

const source_type gaussian_source = {
    .sections = {&gaussian_section},
    .default_rules = "delta, pseudoinverse",
    .configure = configure,
    .open = gaussian_open,
    .close = gaussian_close,
    .draw = gaussian_draw,
    .second_moments = second_moments,
};
