/* The leading rank works like any other, and one more thread serves the schedule to the rest. */
#include "cli/interrupt.h"
#include "core/team.h"
#include "mpi/messages.h"

typedef struct {
    shift here;
    const experiment *plan;
    int followers;
} leading;

static void answer(const shift *here, int rank)
{
    job *taken = nullptr;
    offer found = *here->stop ? JOB_NONE : here->supply.take(here->supply.context, &taken);
    if (found == JOB_GIVEN)
        send_job(rank, taken);
    else
        send_tag(rank, found == JOB_LATER ? TAG_LATER : TAG_NONE);
    job_close(taken);
}

static void serve(const leading *self)
{
    job_supply supply = self->here.supply;
    for (int working = self->followers; working > 0;) {
        MPI_Status waiting = await_message(MPI_ANY_SOURCE);
        if (waiting.MPI_TAG == TAG_PLACE) {
            supply.give_back(supply.context, receive_job(waiting, self->plan), nullptr);
            continue;
        }
        union {
            hebb_error failure;
            int signal;
        } body;
        receive_bytes(waiting, &body, sizeof body);
        if (waiting.MPI_TAG == TAG_ASK) {
            answer(&self->here, waiting.MPI_SOURCE);
        } else if (waiting.MPI_TAG == TAG_FAILURE) {
            error_locate(&body.failure, "rank %d", waiting.MPI_SOURCE);
            supply.give_back(supply.context, nullptr, &body.failure);
        } else {
            atomic_compare_exchange_strong(&stop_signal, &(int){0}, body.signal);
            working--;
        }
    }
}

static void serve_or_work(void *context, size_t index, void *scratch)
{
    leading *self = context;
    if (index == 0)
        serve(self);
    else
        work_shift(&self->here, index, scratch);
}

static int tell_followers(message_tag tag)
{
    int ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int rank = LEADER + 1; rank < ranks; rank++)
        send_tag(rank, tag);
    return ranks - 1;
}

void lead_shift(schedule *work)
{
    size_t threads = team_size(), jobs = work->experiment->jobs_at_once;
    leading self = {
        .here = {schedule_supply(work), seconds_now() + RANK_SHIFT_SECONDS, &stop_signal},
        .plan = work->experiment,
        .followers = tell_followers(TAG_SHIFT),
    };
    work->workers = jobs * (size_t)(self.followers + 1);
    team_set_size(threads + 1);
    team_for(jobs + 1, 0, serve_or_work, &self);
    team_set_size(threads);
}

void dismiss_followers()
{
    tell_followers(TAG_DISMISS);
}
