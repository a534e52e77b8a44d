/* A job's memory. */
#include "sim/job.h"

#include "core/memory.h"
#include "core/team.h"
#include <stdlib.h>
#include <string.h>

static size_t weight_count(const job *self)
{
    return self->facts.inputs * self->facts.outputs;
}

/* The weights come last, since only a finished job needs to keep them. */
static void lay_out_record(job *self)
{
    carver block = {.base = (char *)self->place};
    size_t members = self->group->count;
    carve(&block, 1, sizeof *self->place);
    for (size_t k = 0; k < self->trial_count * members; k++) {
        const series *of = self->group->members[k % members]->series;
        entrant *each = &self->trials[k / members].entrants[k % members];
        each->log = carve(&block, 1, sizeof *each->log);
        each->values = carve(&block, series_curve_cells(of) + of->details, sizeof(double));
        each->network = carve(&block, self->learners[k % members].network_bytes, 1);
    }
    self->bytes_without_weights = block.used;
    for (size_t k = 0; k < self->trial_count * members; k++)
        self->trials[k / members].entrants[k % members].weights =
            carve(&block, weight_count(self), sizeof(double));
    self->record_bytes = block.used;
}

static bool any_targets(const job *self)
{
    for (size_t i = 0; i < self->group->count; i++)
        if (self->learners[i].traits.targets != HEBB_NONE)
            return true;
    return false;
}

static void lay_out_samples(const job *self, size_t count, drawn_samples *room, carver *block)
{
    room->inputs = carve(block, count * self->facts.inputs, sizeof(double));
    if (any_targets(self))
        room->targets = carve(block, count * self->facts.outputs, sizeof(double));
}

static void lay_out_trial(const job *self, trial *each, carver *block)
{
    size_t samples = smaller(self->round_samples, self->facts.samples);
    lay_out_samples(self, samples, &each->drawn, block);
    if (self->draws_ahead)
        lay_out_samples(self, samples, &each->ahead, block);
    for (size_t i = 0; i < self->group->count; i++)
        each->entrants[i].work = carve(block, pieces(samples, source_chunk(self->source)),
                                       self->learners[i].batch_bytes);
    for (size_t k = 0; self->source->measures[k]; k++) {
        const measure *with = self->source->measures[k];
        if (self->group->measures >> k & 1 && with->trial_bytes)
            each->measure_work[k] = carve(block, with->trial_bytes(&self->measurings[k]), 1);
    }
}

static void lay_out_work(job *self)
{
    carver block = {.base = self->work};
    for (size_t t = 0; t < self->trial_count; t++)
        lay_out_trial(self, &self->trials[t], &block);
    self->work_bytes = block.used;
}

static bool fit_learners(job *self, hebb_error *error)
{
    for (size_t i = 0; i < self->group->count; i++) {
        const recipe *member = self->group->members[i];
        if (!learner_init(&self->learners[i], member->series->plugin, &member->values, &self->facts,
                          error))
            return false;
    }
    return true;
}

/* Threads meet after each round, so a round of narrow samples needs more of them to be worth it.
 * One of very wide samples has fewer, to save memory. */
static size_t round_samples(const source *from)
{
    constexpr size_t USUAL_CHUNKS = 8;
    constexpr size_t LEAST_VALUES = 1 << 16;
    constexpr size_t MOST_VALUES = 1 << 21;
    size_t values = source_chunk(from) * (from->facts.inputs + from->facts.outputs);
    size_t chunks = USUAL_CHUNKS * values > MOST_VALUES ? USUAL_CHUNKS / 2 : USUAL_CHUNKS;
    while (chunks < MOST_ROUND_CHUNKS && chunks * values < LEAST_VALUES)
        chunks *= 2;
    return chunks * source_chunk(from);
}

/* A rule whose units are coupled has one panel, but shares out its own work if there is enough. */
static bool leaves_threads_idle(const job *self)
{
    constexpr size_t MANY_WEIGHTS = 1 << 12;
    size_t panels = 0;
    for (const learner *by = self->learners; by < self->learners + self->group->count; by++)
        panels +=
            by->traits.coupled && weight_count(self) > MANY_WEIGHTS ? team_size() : by->panels;
    return panels * self->trial_count < team_size();
}

/* A job that knows its sizes, and has neither record nor working space. */
static job *describe(const experiment *of, size_t group, size_t pair, hebb_error *error)
{
    job *self = allocate(1, sizeof *self, error);
    if (!self)
        return nullptr;
    self->experiment = of;
    self->group = &of->groups[group];
    pooled_source *entry = self->group->members[0]->source;
    const run_plan *plan = group_run(self->group);
    self->source = pool_borrow(of->sources, entry, self->group->measures, error);
    if (self->source)
        self->facts = run_facts(plan, self->source->facts);
    if (!self->source || !fit_learners(self, error)) {
        job_close(self);
        return nullptr;
    }

    for (size_t k = 0; k < MAX_MEASURES; k++)
        if (self->group->measures >> k & 1)
            self->measurings[k] =
                (measuring){self->source, plan, self->group->options[k], entry->fixed[k]};
    self->round_samples = round_samples(self->source);
    self->trial_count = smaller(2, plan->trials - 2 * pair);
    self->draws_ahead = plan->samples > self->round_samples && leaves_threads_idle(self);
    for (size_t t = 0; t < self->trial_count; t++)
        self->trials[t].random = run_stream(plan, 2 * pair + t);
    lay_out_record(self);
    lay_out_work(self);
    return self;
}

job *job_open(const experiment *of, size_t group, size_t pair, hebb_error *error)
{
    job *self = describe(of, group, pair, error);
    if (!self)
        return nullptr;
    self->place = reserve(self->record_bytes, 1, error);
    if (!self->place) {
        job_close(self);
        return nullptr;
    }
    lay_out_record(self);
    memset(self->place, 0, round_up(sizeof *self->place, CACHE_LINE));
    self->place->group = group;
    self->place->pair = pair;
    return self;
}

void job_close(job *self)
{
    if (!self)
        return;
    if (self->source)
        experiment_return_source(self->experiment, self->source);
    free(self->place);
    free(self->work);
    free(self);
}

size_t job_live_bytes(const job *self)
{
    if (!self->place->started)
        return round_up(sizeof *self->place, CACHE_LINE);
    return self->place->finished ? self->record_bytes : self->bytes_without_weights;
}

bool job_make_work(job *self, hebb_error *error)
{
    self->work = reserve(self->work_bytes, 1, error);
    lay_out_work(self);
    return self->work != nullptr;
}

static size_t scratch_bytes(const job *self)
{
    size_t most = source_scratch_bytes(self->source);
    for (size_t i = 0; i < self->group->count; i++)
        most = larger(most, self->learners[i].scratch_bytes);
    for (size_t k = 0; self->source->measures[k]; k++)
        if (self->group->measures >> k & 1 && self->source->measures[k]->scratch_bytes)
            most = larger(most, self->source->measures[k]->scratch_bytes(&self->measurings[k]));
    return most;
}

bool job_measure_needs(const experiment *of, size_t group, job_needs *needs, hebb_error *error)
{
    job *self = describe(of, group, 0, error);
    if (!self)
        return false;
    /* While a group runs, its series add up weights beside those of each rule's best so far. */
    size_t rules, sums = 0;
    settings_rules(of->settings, &rules);
    for (size_t i = 0; of->series_count > rules && i < self->group->count; i++)
        sums += series_weight_doubles(self->group->members[i]->series) * sizeof(double);
    needs->alone = (double)self->record_bytes + (double)self->work_bytes + (double)sums;
    /* A finished record may wait for an earlier pair while its thread starts the next. */
    needs->among_others = needs->alone + (double)self->record_bytes;
    needs->for_each_thread = (double)scratch_bytes(self);
    job_close(self);
    return true;
}
