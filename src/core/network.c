/* A network's layout, and the three things done to one: start, train and read. */
#include "core/network.h"

#include "core/binary_product.h"
#include "core/host.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "core/method.h"
#include "core/team.h"
#include <stdatomic.h>
#include <string.h>

typedef struct {
    void *shared_state;
    double *unit_state, *weights;
    size_t bytes;
} parts;

/* A processor reads well ahead of a walk through a panel. With no gap it would take the start of
 * the next panel from the core that is writing it, at a cost of up to a fifth of the time. */
static size_t panel_step(const learner *by)
{
    constexpr size_t READ_AHEAD = 2048;
    return by->panel_doubles + smaller(by->panel_doubles, READ_AHEAD) / HEBB_LANES * HEBB_LANES;
}

static parts parts_of(const learner *by, const void *network)
{
    carver block = {.base = (char *)network};
    parts found;
    found.shared_state = carve(&block, by->memory.shared_state, 1);
    found.unit_state = carve(&block, by->outputs * by->memory.unit_state, sizeof(double));
    found.weights = carve(&block, by->panels * panel_step(by), sizeof(double));
    found.bytes = block.used;
    return found;
}

static hebb_panel panel_of(const learner *by, const parts *network, size_t index)
{
    size_t first = index * by->memory.panel_units;
    size_t units = smaller(by->memory.panel_units, by->outputs - first);
    return (hebb_panel){
        .first = first,
        .units = units,
        .weights = network->weights + index * panel_step(by),
        .stride = by->memory.by_input ? round_up(units, HEBB_LANES) : by->inputs,
        .state = network->unit_state + first * by->memory.unit_state,
    };
}

/* A batch's working space starts with its description. */
static size_t lay_out_batch(const learner *by, void *work, staged_batch *staged)
{
    carver block = {.base = work};
    carve(&block, 1, sizeof *staged);
    staged->rates = carve(&block, HEBB_MAX_BATCH, sizeof(double));
    staged->norms2 = carve(&block, HEBB_MAX_BATCH, sizeof(double));
    staged->gram = carve(&block, HEBB_MAX_BATCH * by->method->gram_width, sizeof(double));
    size_t words = by->rule->gain ? words_across(HEBB_MAX_BATCH, by->inputs) : 0;
    staged->words = carve(&block, words, sizeof(uint64_t));
    staged->across = carve(&block, words, sizeof(uint64_t));
    staged->batch.digest = carve(&block, by->memory.digest, 1);
    return block.used;
}

void network_lay_out(learner *by)
{
    size_t units = by->memory.panel_units;
    by->panels = pieces(by->outputs, units);
    by->panel_doubles = by->inputs * (by->memory.by_input ? round_up(units, HEBB_LANES) : units);
    by->network_bytes = parts_of(by, nullptr).bytes;
    by->batch_bytes = lay_out_batch(by, nullptr, &(staged_batch){});
    by->scratch_bytes =
        larger(by->method->scratch_bytes, larger(by->memory.scratch, by->memory.read_scratch));
}

void network_start(const learner *by, void *network, const double *weights)
{
    size_t n = by->inputs;
    memset(network, 0, by->network_bytes);
    parts whole = parts_of(by, network);
    for (size_t p = 0; weights && by->traits.start != HEBB_START_UNUSED && p < by->panels; p++) {
        hebb_panel panel = panel_of(by, &whole, p);
        hebb_matrix rows = hebb_view(weights + panel.first * n, panel.units, n, n);
        matrix_copy(panel.weights, panel.stride,
                    by->memory.by_input ? hebb_transposed(rows) : rows);
    }
}

void network_random_weights(const learner *by, const stream *from, double *weights)
{
    generator room;
    gsl_rng *rng = stream_open(from, FOR_START, 0, &room);
    for (size_t i = 0; i < by->outputs; i++) {
        double *row = weights + i * by->inputs;
        random_normals(rng, 1, row, by->inputs);
        double norm = sqrt(dot(row, row, by->inputs));
        for (size_t j = 0; norm > 0 && j < by->inputs; j++)
            row[j] *= by->setup.start_length / norm;
    }
}

typedef struct {
    const learner *by;
    parts network;
    const batch *batches;
    size_t count;
    char *work;
} training;

static staged_batch *staged_at(const training *job, size_t index)
{
    return (void *)(job->work + index * job->by->batch_bytes);
}

HEBB_VECTORISED static void fill_rates(double *rates, const hebb_setup *setup, const batch *given)
{
    double rate = setup->rate, anneal = setup->anneal, seen = (double)given->seen;
    if (isinf(anneal))
        for (size_t t = 0; t < given->count; t++)
            rates[t] = rate;
    else
        for (int t = 0; t < (int)given->count; t++)
            rates[t] = rate * (anneal / (anneal + seen + t));
}

static void stage_batch(void *context, size_t index, void *scratch)
{
    const training *job = context;
    const learner *by = job->by;
    const batch *given = &job->batches[index];
    staged_batch *staged = staged_at(job, index);
    staged->batch = (hebb_batch){
        .setup = &by->setup,
        .host = &host_services,
        .seen = given->seen,
        .count = given->count,
        .inputs = given->inputs,
        .targets = by->traits.targets == HEBB_NONE ? nullptr : given->targets,
        .shared_state = job->network.shared_state,
        .scratch = scratch,
    };
    lay_out_batch(by, staged, staged);
    staged->batch.rates = staged->rates;
    fill_rates(staged->rates, &by->setup, given);
    if (by->traits.ignores_net)
        memset(staged->norms2, 0, given->count * sizeof *staged->norms2);
    if (by->rule->digest)
        by->rule->digest(&staged->batch);
    if (by->method->stage)
        by->method->stage(by, staged);
}

static void stage_in_order(void *context, size_t index, void *scratch)
{
    const training *job = context;
    for (; index < job->count; index++)
        stage_batch(context, index, scratch);
}

static void train_panel(void *context, size_t index, void *scratch)
{
    const training *job = context;
    hebb_panel panel = panel_of(job->by, &job->network, index);
    for (size_t b = 0; b < job->count; b++)
        job->by->method->train(job->by, staged_at(job, b), &panel, scratch);
}

bool network_train(const learner *by, void *network, const batch *batches, size_t count, void *work)
{
    training job = {by, parts_of(by, network), batches, count, work};
    size_t scratch = by->memory.scratch;
    bool in_order = by->rule->digest && by->memory.shared_state > 0;
    return team_for(in_order ? 1 : count, by->rule->digest ? scratch : 0,
                    in_order ? stage_in_order : stage_batch, &job) &&
           team_for(by->panels, by->rule->update ? scratch : by->method->scratch_bytes, train_panel,
                    &job);
}

typedef struct {
    const learner *by;
    parts network;
    uint64_t seen;
    double *weights;
    size_t undetermined;
} reading;

static void copy_panel(void *context, size_t index, void *)
{
    const reading *job = context;
    size_t n = job->by->inputs;
    hebb_panel panel = panel_of(job->by, &job->network, index);
    matrix_copy(job->weights + panel.first * n, n,
                job->by->memory.by_input
                    ? hebb_transposed(hebb_view(panel.weights, n, panel.units, panel.stride))
                    : hebb_view(panel.weights, panel.units, n, n));
}

static void let_rule_read(void *context, size_t, void *scratch)
{
    reading *job = context;
    job->undetermined = job->by->rule->read(&(hebb_reading){
        .setup = &job->by->setup,
        .host = &host_services,
        .seen = job->seen,
        .weights = job->weights,
        .unit_state = job->network.unit_state,
        .shared_state = job->network.shared_state,
        .scratch = scratch,
    });
}

bool network_read(const learner *by, const void *network, uint64_t seen, double *weights,
                  size_t *undetermined)
{
    reading job = {by, parts_of(by, network), seen, weights, 0};
    bool ok = team_for(by->panels, 0, copy_panel, &job) &&
              team_for(by->rule->read ? 1 : 0, by->memory.read_scratch, let_rule_read, &job);
    *undetermined = job.undetermined;
    return ok;
}

typedef struct {
    const learner *by;
    const double *weights;
    atomic_bool diverged;
} inspection;

static void inspect_panel(void *context, size_t index, void *)
{
    inspection *job = context;
    const double *weights = job->weights + index * panel_step(job->by);
    if (!(dot(weights, weights, job->by->panel_doubles) <= job->by->norm2_limit))
        job->diverged = true;
}

bool network_diverged(const learner *by, const void *network)
{
    inspection job = {by, parts_of(by, network).weights, false};
    team_for(by->panels, 0, inspect_panel, &job);
    return job.diverged;
}
