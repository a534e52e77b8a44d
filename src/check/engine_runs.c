/* Trains an exercise with the real engine: straight through, resumed, and on several threads. */
#include "check/engine_runs.h"
#include "core/network.h"
#include "core/team.h"
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

constexpr size_t BATCHES = 4;
constexpr size_t BATCH_SAMPLES = EXERCISE_SAMPLES / BATCHES;
constexpr size_t NAP_MICROSECONDS = 100;
constexpr int MOST_NAPS = 2000;

typedef struct {
    const exercise *task;
    bool resumed;
    double *weights; /* EXERCISE_WEIGHTS for each network */
    atomic_size_t unstarted;
} engine_run;

static void train(const exercise *task, void *network, size_t first, size_t count, void *work)
{
    const learner *by = &task->learner;
    batch batches[BATCHES];
    for (size_t b = 0; b < count; b++) {
        size_t seen = (first + b) * BATCH_SAMPLES;
        batches[b] = (batch){seen, BATCH_SAMPLES, task->inputs + seen * by->inputs,
                             task->targets ? task->targets + seen * by->outputs : nullptr};
    }
    network_train(by, network, batches, count, work);
}

/* Holds the thread, so that one quick thread cannot take every network in turn. */
static void wait_for_the_others(engine_run *run)
{
    run->unstarted--;
    for (int naps = 0; run->unstarted > 0 && naps < MOST_NAPS; naps++)
        usleep(NAP_MICROSECONDS);
}

/* A lack of memory in here comes out of the enclosing team_for. */
static void run_network(void *context, size_t index, void *scratch)
{
    engine_run *run = context;
    wait_for_the_others(run);
    const learner *by = &run->task->learner;
    char *network = scratch, *elsewhere = network + by->network_bytes;
    char *work = elsewhere + by->network_bytes;
    network_start(by, network, run->task->start);
    if (run->resumed) {
        train(run->task, network, 0, BATCHES / 2, work);
        memcpy(elsewhere, network, by->network_bytes);
        network_start(by, network, run->task->start);
        train(run->task, network, 0, 1, work);
        network = elsewhere;
        train(run->task, network, BATCHES / 2, BATCHES / 2, work);
    } else {
        train(run->task, network, 0, BATCHES, work);
    }
    size_t undetermined = 0;
    network_read(by, network, EXERCISE_SAMPLES, run->weights + index * EXERCISE_WEIGHTS,
                 &undetermined);
}

static bool run_networks(engine_run *run, hebb_error *error)
{
    const learner *by = &run->task->learner;
    run->task->now->calling =
        run->resumed ? "a run resumed from a copy of its state" : "the engine";
    return team_for(run->unstarted, 2 * by->network_bytes + BATCHES * by->batch_bytes, run_network,
                    run) ||
           FAIL(error, "memory ran out");
}

bool run_unbroken(const exercise *task, double *weights, hebb_error *error)
{
    return run_networks(&(engine_run){task, false, weights, 1}, error);
}

bool run_resumed(const exercise *task, double *weights, hebb_error *error)
{
    return run_networks(&(engine_run){task, true, weights, 1}, error);
}

bool run_side_by_side(const exercise *task, double weights[SIDE_BY_SIDE][EXERCISE_WEIGHTS],
                      hebb_error *error)
{
    team_set_size(SIDE_BY_SIDE + 1);
    return run_networks(&(engine_run){task, false, (double *)weights, SIDE_BY_SIDE}, error);
}
