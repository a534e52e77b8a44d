/* The engine behind hebbsim.h. */
#include <hebbsim/hebbsim.h>

#include "core/activation.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "core/network.h"
#include "core/survey.h"
#include "core/team.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t BATCHES_AT_ONCE = 8;
constexpr size_t SCREENED_AT_ONCE = 1 << 16;
constexpr int MAX_SIZE = 1 << 20;

struct hebb_network {
    plugin plugin;
    hebb_source facts;
    learner learner;
    uint64_t seen;
    double *mean_square;
    void *network, *work;
    double *weights; /* as last read */
    bool weights_stale;
};

typedef struct {
    const double *values;
    size_t count;
    bool binary;
    atomic_bool suspect;
} screening;

HEBB_VECTORISED static bool any_not_binary(const double *values, size_t count)
{
    int64_t found = 0;
#pragma omp simd reduction(| : found)
    for (size_t k = 0; k < count; k++)
        found |= (values[k] != 0) & (values[k] != 1);
    return found;
}

static void screen_piece(void *context, size_t index, void *)
{
    screening *job = context;
    const double *piece = job->values + index * SCREENED_AT_ONCE;
    size_t count = smaller(SCREENED_AT_ONCE, job->count - index * SCREENED_AT_ONCE);
    if (job->binary ? any_not_binary(piece, count) : !isfinite(dot(piece, piece, count)))
        job->suspect = true;
}

static bool surely_sound(const double *values, size_t count, hebb_signal signal)
{
    screening job = {.values = values, .count = count, .binary = signal == HEBB_BINARY};
    if (count <= SCREENED_AT_ONCE)
        screen_piece(&job, 0, nullptr);
    else
        team_for(pieces(count, SCREENED_AT_ONCE), 0, screen_piece, &job);
    return !job.suspect;
}

static bool check_values(const double *values, size_t rows, size_t columns, hebb_signal signal,
                         const char *what, hebb_error *error)
{
    if (signal == HEBB_NONE)
        return true;
    if (!values)
        return REFUSE(error, "the %s are NULL", what);
    if (surely_sound(values, rows * columns, signal))
        return true;
    for (size_t k = 0; k < rows * columns; k++)
        if (signal == HEBB_BINARY ? values[k] != 0 && values[k] != 1 : !isfinite(values[k]))
            return REFUSE(error,
                          "the %s have %g in row %zu, column %zu (from 0); the rule needs %s", what,
                          values[k], k / columns, k % columns,
                          signal == HEBB_BINARY ? "0 or 1" : "finite numbers");
    return true;
}

static bool check_samples(const hebb_samples *samples, hebb_traits traits, hebb_error *error)
{
    return check_values(samples->x, samples->count, samples->inputs, traits.inputs, "inputs",
                        error) &&
           check_values(samples->t, samples->count, samples->outputs, traits.targets, "targets",
                        error);
}

static bool survey(hebb_network *self, const hebb_samples *typical, hebb_error *error)
{
    if (!typical->count || !typical->inputs || !typical->outputs || typical->inputs > MAX_SIZE ||
        typical->outputs > MAX_SIZE)
        return REFUSE(error, "give at least one typical sample, with 1 to %d inputs and outputs",
                      MAX_SIZE);
    self->mean_square = allocate(typical->inputs, sizeof(double), error);
    if (!self->mean_square)
        return false;
    self->facts = (hebb_source){.inputs = typical->inputs, .outputs = typical->outputs};
    survey_add(&self->facts, self->mean_square, typical);
    return true;
}

static bool make_room(hebb_network *self, hebb_error *error)
{
    const learner *by = &self->learner;
    double bytes = (double)by->network_bytes + (double)(by->inputs * by->outputs * sizeof(double));
    if (!memory_check(bytes, "the network", error))
        return false;
    self->network = reserve(by->network_bytes, 1, error);
    self->work = reserve(BATCHES_AT_ONCE, by->batch_bytes, error);
    self->weights = reserve(by->inputs * by->outputs, sizeof(double), error);
    return self->network && self->work && self->weights;
}

static void start(hebb_network *self, const hebb_samples *typical)
{
    const learner *by = &self->learner;
    size_t n = by->inputs;
    if (by->traits.start == HEBB_START_RANDOM)
        network_random_weights(by, &(stream){gsl_rng_taus2, 1, 0}, self->weights);
    else if (by->traits.start == HEBB_START_SAMPLES)
        for (size_t i = 0; i < by->outputs; i++)
            memcpy(self->weights + i * n, typical->x + i % typical->count * n, n * sizeof(double));
    else
        memset(self->weights, 0, n * by->outputs * sizeof(double));
    hebb_network_restart(self, self->weights);
}

hebb_network *hebb_network_new(const char *rule, const hebb_samples *typical,
                               const char *const *settings, hebb_error *error)
{
    hebb_network *self = allocate(1, sizeof *self, error);
    if (!self)
        return nullptr;
    team_set_size(team_size());
    rule_values values;
    bool ok = (strchr(rule, '/') ? plugin_load : plugin_find)(&self->plugin, rule, error) &&
              rule_values_parse(&self->plugin, settings, &values, error) &&
              check_samples(typical, rule_traits(&self->plugin, &values), error) &&
              survey(self, typical, error) &&
              learner_init(&self->learner, &self->plugin, &values, &self->facts, error) &&
              make_room(self, error);
    if (!ok) {
        hebb_network_free(self);
        return nullptr;
    }
    start(self, typical);
    return self;
}

void hebb_network_free(hebb_network *network)
{
    if (!network)
        return;
    free(network->mean_square);
    free(network->network);
    free(network->work);
    free(network->weights);
    free(network);
}

void hebb_network_restart(hebb_network *network, const double *weights)
{
    network_start(&network->learner, network->network, weights);
    network->seen = 0;
    network->weights_stale = true;
}

/* Trains on some samples from `first` on, and returns how many; 0 if memory ran out. */
static size_t train_some(hebb_network *self, const hebb_samples *samples, size_t first)
{
    batch batches[BATCHES_AT_ONCE];
    size_t count = 0, next = first;
    for (; count < BATCHES_AT_ONCE && next < samples->count; next += batches[count++].count)
        batches[count] = (batch){
            .seen = self->seen + next - first,
            .count = smaller(HEBB_MAX_BATCH, samples->count - next),
            .inputs = samples->x + next * samples->inputs,
            .targets = samples->t ? samples->t + next * samples->outputs : nullptr,
        };
    if (!network_train(&self->learner, self->network, batches, count, self->work))
        return 0;
    self->seen += next - first;
    return next - first;
}

bool hebb_network_train(hebb_network *network, const hebb_samples *samples, hebb_error *error)
{
    const learner *by = &network->learner;
    if (samples->inputs != by->inputs || samples->outputs != by->outputs)
        return REFUSE(error,
                      "the samples have %zu inputs and %zu outputs, and the network %zu and %zu",
                      samples->inputs, samples->outputs, by->inputs, by->outputs);
    if (!check_samples(samples, by->traits, error))
        return false;
    network->weights_stale = true;
    for (size_t first = 0, taken; first < samples->count; first += taken) {
        taken = train_some(network, samples, first);
        if (taken == 0)
            return FAIL(error, "out of memory");
    }
    if (network_diverged(by, network->network))
        return FAIL(error, "the weights diverged; restart, with a lower rate");
    return true;
}

static bool refresh_weights(hebb_network *self, hebb_error *error)
{
    size_t undetermined;
    if (self->weights_stale &&
        !network_read(&self->learner, self->network, self->seen, self->weights, &undetermined))
        return FAIL(error, "out of memory");
    self->weights_stale = false;
    return true;
}

bool hebb_network_weights(hebb_network *network, double *weights, hebb_error *error)
{
    if (!refresh_weights(network, error))
        return false;
    memcpy(weights, network->weights,
           network->facts.inputs * network->facts.outputs * sizeof *weights);
    return true;
}

bool hebb_network_predict(hebb_network *network, size_t count, const double *x, double *y,
                          hebb_error *error)
{
    size_t n = network->facts.inputs, m = network->facts.outputs;
    if (!refresh_weights(network, error))
        return false;
    return predict(network->learner.traits.activation, hebb_view(network->weights, m, n, n),
                   hebb_view(x, count, n, n), y) ||
           FAIL(error, "out of memory");
}
