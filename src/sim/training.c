/* The life of a trial: start, then draw, train and measure, round after round. */
#include "sim/training.h"

#include "core/memory.h"
#include "core/network.h"
#include "core/team.h"
#include <string.h>

/* One trial's part in a round, which ends after sample `stop`. */
typedef struct {
    job *job;
    trial *trial;
    uint64_t stop;
    bool at_checkpoint;
    bool stopped[MAX_MEMBERS]; /* members that diverged in an earlier round */
    bool ok;
} turn;

static void fill_nan(double *values, size_t count)
{
    for (size_t k = 0; k < count; k++)
        values[k] = NAN;
}

static bool read_weights(const job *self, size_t member, entrant *of, uint64_t seen)
{
    size_t undetermined, n = self->facts.inputs;
    if (!network_read(&self->learners[member], of->network, seen, of->weights, &undetermined))
        return false;
    of->log->undetermined = undetermined;
    for (size_t i = 0; self->source->zero_diagonal && i < n; i++)
        of->weights[i * n + i] = 0;
    return true;
}

/* Fills values[metric] for the metrics that `seen` wants. */
static bool observe(const job *self, trial *in, size_t member, observation seen, double *values)
{
    const recipe *plan = self->group->members[member];
    metric_set wanted = seen.wanted;
    seen.from = in->random;
    seen.traits = &self->learners[member].traits;
    seen.weights = in->entrants[member].weights;
    fill_nan(values, METRIC_COUNT);
    bool ok = read_weights(self, member, &in->entrants[member], seen.seen);
    for (size_t k = 0; ok && self->source->measures[k]; k++) {
        const measure *with = self->source->measures[k];
        seen.wanted = wanted & plan->offered[k];
        seen.trial_work = in->measure_work[k];
        ok = !seen.wanted || !with->take || with->take(&self->measurings[k], &seen, values);
    }
    return ok;
}

static void keep_values(const series *of, size_t checkpoint, const double *values, entrant *into)
{
    for (metric which = 0; which < METRIC_COUNT; which++)
        if (has_metric(of->metrics, which) && !isnan(values[which]))
            into->values[series_cell(of, which, checkpoint)] = values[which];
}

static bool start_network(const job *self, trial *in, size_t member)
{
    const learner *by = &self->learners[member];
    entrant *each = &in->entrants[member];
    const double *weights = self->group->members[member]->initial_weights;
    if (!weights && by->traits.start == HEBB_START_RANDOM) {
        network_random_weights(by, &in->random, each->weights);
        weights = each->weights;
    } else if (!weights && by->traits.start == HEBB_START_SAMPLES) {
        if (!source_draw(self->source, in->random, 0, by->outputs, each->weights, nullptr))
            return false;
        weights = each->weights;
    }
    network_start(by, each->network, weights);
    return true;
}

static bool start_entrant(const job *self, trial *in, size_t member)
{
    const series *of = self->group->members[member]->series;
    entrant *each = &in->entrants[member];
    *each->log = (network_log){.start = NAN};
    fill_nan(each->values, series_curve_cells(of) + of->details);
    if (!start_network(self, in, member))
        return false;
    /* An empty memory has nothing to recall. */
    if (self->facts.patterns)
        return true;
    double values[METRIC_COUNT];
    bool ok = observe(self, in, member, (observation){.wanted = METRIC_BIT(of->lead)}, values);
    each->log->start = values[of->lead];
    return ok;
}

/* Runs whenever the job gets its working space: at its start, and after a resume. */
static void set_up_trial(void *context, size_t index, void *)
{
    turn *now = (turn *)context + index;
    const job *self = now->job;
    for (size_t k = 0; now->ok && self->source->measures[k]; k++) {
        const measure *with = self->source->measures[k];
        if (self->group->measures >> k & 1 && with->begin_trial)
            now->ok = with->begin_trial(&self->measurings[k], now->trial->random,
                                        now->trial->measure_work[k]);
    }
    for (size_t i = 0; now->ok && !self->place->started && i < self->group->count; i++)
        now->ok = start_entrant(self, now->trial, i);
}

/* Where a drawing ends: with enough chunks to go round, and no more than the caches hold. */
static uint64_t end_of_drawing(const job *self, uint64_t first, uint64_t stop)
{
    constexpr size_t CACHED_VALUES = 1 << 19;
    size_t chunk = source_chunk(self->source), width = self->facts.inputs + self->facts.outputs;
    size_t most = chunk * larger(2 * team_size(), pieces(CACHED_VALUES, chunk * width));
    return smaller(smaller(first + most, round_up(stop, chunk)), self->facts.samples);
}

/* Alone, a thread draws one chunk at a time, which stays in its cache. With help it draws more, so
 * that there is work to share. The samples are the same either way. */
static bool draw_from(const turn *now, uint64_t position)
{
    drawn_samples *into = &now->trial->drawn, *ahead = &now->trial->ahead;
    if (position < ahead->end) {
        drawn_samples spent = *into;
        *into = *ahead;
        *ahead = spent;
        return true;
    }
    size_t chunk = source_chunk(now->job->source);
    into->first = position / chunk * chunk;
    into->end = end_of_drawing(now->job, into->first, team_has_idle() ? now->stop : position + 1);
    return source_draw(now->job->source, now->trial->random, into->first, into->end - into->first,
                       into->inputs, into->targets);
}

/* Cuts the drawn samples at chunks and at the round's end, and returns where they stop. */
static uint64_t cut_batches(const turn *now, uint64_t position)
{
    trial *of = now->trial;
    const drawn_samples *in = &of->drawn;
    const hebb_source *facts = &now->job->facts;
    uint64_t end = smaller(now->stop, in->end);
    for (of->batch_count = 0; position < end; position += of->batches[of->batch_count++].count) {
        size_t row = position - in->first;
        of->batches[of->batch_count] = (batch){
            .seen = position,
            .count =
                smaller(end, round_up(position + 1, source_chunk(now->job->source))) - position,
            .inputs = in->inputs + row * facts->inputs,
            .targets = in->targets ? in->targets + row * facts->outputs : nullptr,
        };
    }
    return end;
}

/* A failure reaches the caller through team_for. */
static void train_member(void *context, size_t member, void *)
{
    const turn *now = context;
    const entrant *each = &now->trial->entrants[member];
    if (!now->stopped[member])
        network_train(&now->job->learners[member], each->network, now->trial->batches,
                      now->trial->batch_count, each->work);
}

/* Members differ in cost and panels do not, so threads share panels where there are enough. */
static void train_members(turn *now)
{
    size_t members = now->job->group->count;
    bool few_panels = false;
    for (size_t i = 0; i < members; i++)
        few_panels = few_panels || now->job->learners[i].panels < team_size();
    if (few_panels)
        team_for(members, 0, train_member, now);
    else
        for (size_t i = 0; i < members; i++)
            train_member(now, i, nullptr);
}

static void train_or_draw_ahead(void *context, size_t index, void *)
{
    turn *now = context;
    const job *self = now->job;
    if (index == 0) {
        train_members(now);
        return;
    }
    const drawn_samples *into = &now->trial->ahead;
    size_t chunk = source_chunk(self->source), row = (index - 1) * chunk;
    source_draw(self->source, now->trial->random, into->first + row,
                smaller(chunk, into->end - into->first - row),
                into->inputs + row * self->facts.inputs,
                into->targets ? into->targets + row * self->facts.outputs : nullptr);
}

/* Threads that the panels leave idle draw the next samples meanwhile. */
static void train_and_draw_ahead(turn *now)
{
    const job *self = now->job;
    drawn_samples *ahead = &now->trial->ahead;
    if (!self->draws_ahead || !team_has_idle() || ahead->end > now->trial->drawn.end) {
        train_members(now);
        return;
    }
    ahead->first = now->trial->drawn.end;
    ahead->end =
        end_of_drawing(self, ahead->first, round_up(ahead->first + 1, self->round_samples));
    team_for(1 + pieces(ahead->end - ahead->first, source_chunk(self->source)), 0,
             train_or_draw_ahead, now);
}

static bool measure_member(const turn *now, size_t member)
{
    const job *self = now->job;
    const series *of = self->group->members[member]->series;
    entrant *each = &now->trial->entrants[member];
    bool wants_details = of->details > 0 && now->stop == of->plan.samples;
    observation seen = {
        .seen = now->stop,
        .wanted = of->metrics,
        .details = wants_details ? each->values + series_curve_cells(of) : nullptr,
    };
    double *values = each->latest;
    if (!observe(self, now->trial, member, seen, values))
        return false;
    keep_values(of, self->place->checkpoint, values, each);
    /* Sums may be finite where the weights read from them are not. */
    if (has_metric(of->metrics, of->lead) && !isfinite(values[of->lead]))
        each->log->diverged_at = now->stop;
    return true;
}

static void play_round(void *context, size_t index, void *)
{
    turn *now = (turn *)context + index;
    const job *self = now->job;
    for (uint64_t position = self->place->seen; position < now->stop;) {
        if (position >= now->trial->drawn.end && !draw_from(now, position))
            return;
        position = cut_batches(now, position);
        train_and_draw_ahead(now);
    }
    for (size_t i = 0; now->ok && i < self->group->count; i++) {
        entrant *each = &now->trial->entrants[i];
        if (now->stopped[i])
            continue;
        if (network_diverged(&self->learners[i], each->network))
            each->log->diverged_at = now->stop;
        else if (now->at_checkpoint)
            now->ok = measure_member(now, i);
    }
}

static void measure_pair(job *self, size_t member)
{
    const recipe *plan = self->group->members[member];
    entrant *a = &self->trials[0].entrants[member], *b = &self->trials[1].entrants[member];
    observed_pair both = {{a->weights, b->weights}, {a->latest, b->latest}};
    double values[METRIC_COUNT];
    fill_nan(values, METRIC_COUNT);
    for (size_t k = 0; self->source->measures[k]; k++)
        if (plan->offered[k] && self->source->measures[k]->take_pair)
            self->source->measures[k]->take_pair(&self->measurings[k], &both, values);
    keep_values(plan->series, self->place->checkpoint, values, a);
}

static bool has_stopped(const job *self, size_t member)
{
    return self->trials[0].entrants[member].log->diverged_at ||
           self->trials[self->trial_count - 1].entrants[member].log->diverged_at;
}

static bool for_each_trial(job *self, turn first, team_task *task, hebb_error *error)
{
    first.job = self;
    first.ok = true;
    turn turns[2] = {first, first};
    turns[0].trial = &self->trials[0];
    turns[1].trial = &self->trials[1];
    return (team_for(self->trial_count, 0, task, turns) && turns[0].ok && turns[1].ok) ||
           FAIL(error, "out of memory while training");
}

/* A round ends at the next checkpoint or the next multiple of its length, whatever the threads. */
static turn next_round(const job *self)
{
    uint64_t checkpoint = self->group->members[0]->series->samples[self->place->checkpoint];
    uint64_t full = round_up(self->place->seen + 1, self->round_samples);
    turn next = {.stop = smaller(checkpoint, full), .at_checkpoint = checkpoint <= full};
    for (size_t i = 0; i < self->group->count; i++)
        next.stopped[i] = has_stopped(self, i);
    return next;
}

bool job_advance(job *self, hebb_error *error)
{
    if (!self->work &&
        !(job_make_work(self, error) && for_each_trial(self, (turn){}, set_up_trial, error)))
        return false;
    self->place->started = true;

    turn round = next_round(self);
    if (!for_each_trial(self, round, play_round, error))
        return false;
    size_t running = 0;
    for (size_t i = 0; i < self->group->count; i++) {
        if (has_stopped(self, i))
            continue;
        running++;
        if (round.at_checkpoint && self->trial_count == 2)
            measure_pair(self, i);
    }
    self->place->seen = round.stop;
    self->place->checkpoint += round.at_checkpoint;
    self->place->finished = running == 0 || round.stop == self->facts.samples;
    return true;
}
