/* The order of work. It affects when results are ready, and never what they are. */
#include "sim/schedule.h"

#include "core/memory.h"
#include "sim/fold.h"
#include <stdlib.h>

/* Small records may pile up this far behind a thread that is slow to return an earlier pair. */
constexpr size_t WAITING_BYTES = 2 << 20;

bool schedule_init(schedule *self, experiment *of, hebb_error *error)
{
    size_t rules;
    settings_rules(of->settings, &rules);
    *self = (schedule){
        .experiment = of,
        .progress = allocate(of->group_count, sizeof *self->progress, error),
        .best = allocate(rules, sizeof(series *), error),
        .workers = of->jobs_at_once,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    return self->progress && self->best;
}

void schedule_free(schedule *self)
{
    for (job *next; self->waiting; self->waiting = next) {
        next = self->waiting->next;
        job_close(self->waiting);
    }
    free(self->progress);
    free(self->best);
}

static job *unlink_job(job **link)
{
    job *found = *link;
    if (found)
        *link = found->next;
    return found;
}

static job *take_unfinished(schedule *self)
{
    job **link = &self->waiting;
    while (*link && (*link)->place->finished)
        link = &(*link)->next;
    return unlink_job(link);
}

static job *take_next_to_fold(schedule *self, size_t group)
{
    job **link = &self->waiting;
    while (*link && !((*link)->place->finished && (*link)->place->group == group &&
                      (*link)->place->pair == self->progress[group].folded))
        link = &(*link)->next;
    return unlink_job(link);
}

static bool too_many_waiting(const schedule *self)
{
    size_t count = 0, bytes = 0;
    for (const job *each = self->waiting; each; each = each->next) {
        count++;
        bytes += each->record_bytes + sizeof *each;
    }
    return count >= self->workers && bytes > WAITING_BYTES;
}

static offer claim_pair(schedule *self, job_place *place)
{
    const experiment *of = self->experiment;
    while (self->next_group < of->group_count &&
           self->progress[self->next_group].issued == group_pairs(&of->groups[self->next_group]))
        self->next_group++;
    if (self->next_group == of->group_count)
        return JOB_NONE;
    if (too_many_waiting(self))
        return JOB_LATER;
    place->group = self->next_group;
    place->pair = self->progress[self->next_group].issued++;
    return JOB_GIVEN;
}

/* Ties go to the earlier series, so the order of finishing does not matter. */
static bool beats(const series *a, const series *b)
{
    double mine = metric_loss(a->lead, series_final(a, a->lead));
    double theirs = metric_loss(b->lead, series_final(b, b->lead));
    return mine < theirs || (!(theirs < mine) && a < b);
}

static bool retire(schedule *self, const source *from, series *finished, hebb_error *error)
{
    if (finished->outcome.diverged_at)
        return true;
    if (self->keeper && !self->keeper(self->keeper_context, from, finished, error))
        return false;
    series **best = &self->best[finished->rule];
    if (*best && !beats(finished, *best)) {
        series_drop_weights(finished);
        return true;
    }
    if (*best)
        series_drop_weights(*best);
    *best = finished;
    finished->best = true;
    return true;
}

static bool fold_in_order(schedule *self, size_t group, hebb_error *error)
{
    bool ok = true;
    for (job *next; ok && (next = take_next_to_fold(self, group)); job_close(next)) {
        ok = fold_job(next, error);
        bool last = ++self->progress[group].folded == group_pairs(next->group);
        for (size_t i = 0; ok && last && i < next->group->count; i++)
            ok = retire(self, next->source, next->group->members[i]->series, error);
    }
    return ok;
}

static void note_failure(schedule *self, const hebb_error *failure)
{
    if (!self->failed)
        self->failure = *failure;
    self->failed = true;
}

static void give_back(void *context, job *returned, const hebb_error *failure)
{
    schedule *self = context;
    if (failure) {
        job_close(returned);
    } else if (returned->place->finished) {
        free(returned->work);
        returned->work = nullptr;
    }

    hebb_error error;
    pthread_mutex_lock(&self->lock);
    if (failure) {
        note_failure(self, failure);
    } else {
        returned->next = self->waiting;
        self->waiting = returned;
        if (!self->failed && !fold_in_order(self, returned->place->group, &error))
            note_failure(self, &error);
    }
    pthread_mutex_unlock(&self->lock);
}

static offer take(void *context, job **taken)
{
    schedule *self = context;
    job_place place = {};
    pthread_mutex_lock(&self->lock);
    *taken = self->failed ? nullptr : take_unfinished(self);
    offer answer = *taken ? JOB_GIVEN : JOB_NONE;
    if (!*taken && !self->failed)
        answer = claim_pair(self, &place);
    pthread_mutex_unlock(&self->lock);
    if (*taken || answer != JOB_GIVEN)
        return answer;

    hebb_error error;
    *taken = job_open(self->experiment, place.group, place.pair, &error);
    if (*taken)
        return JOB_GIVEN;
    give_back(self, nullptr, &error);
    return JOB_NONE;
}

job_supply schedule_supply(schedule *self)
{
    return (job_supply){take, give_back, self};
}

bool schedule_finished(const schedule *self)
{
    for (size_t g = self->experiment->group_count; g-- > 0;)
        if (self->progress[g].folded < group_pairs(&self->experiment->groups[g]))
            return false;
    return true;
}

/* Roughly what one sample of one pair costs. */
static double sample_cost(const group_plan *group)
{
    const hebb_source *facts = &group->members[0]->series->facts;
    return (double)group->count * (double)facts->inputs * (double)facts->outputs;
}

double schedule_share_done(const schedule *self)
{
    double done = 0, total = 0;
    for (size_t g = 0; g < self->experiment->group_count; g++) {
        const group_plan *group = &self->experiment->groups[g];
        double pair_cost = sample_cost(group) * (double)group_run(group)->samples;
        done += pair_cost * (double)self->progress[g].folded;
        total += pair_cost * (double)group_pairs(group);
    }
    for (const job *each = self->waiting; each; each = each->next)
        done += sample_cost(each->group) * (double)each->place->seen;
    return done / total;
}
