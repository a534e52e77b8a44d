/* The other ranks run the same workers, with the leader as their supply of jobs. */
#include "cli/interrupt.h"
#include "core/team.h"
#include "mpi/messages.h"

typedef struct {
    const experiment *plan;
    pthread_mutex_t line; /* one thread talks at a time */
} following;

static offer ask_leader(void *context, job **taken)
{
    following *self = context;
    pthread_mutex_lock(&self->line);
    send_tag(LEADER, TAG_ASK);
    MPI_Status reply;
    MPI_Probe(LEADER, MPI_ANY_TAG, MPI_COMM_WORLD, &reply);
    if (reply.MPI_TAG == TAG_PLACE)
        *taken = receive_job(reply, self->plan);
    else
        receive_bytes(reply, nullptr, 0);
    pthread_mutex_unlock(&self->line);
    if (reply.MPI_TAG == TAG_PLACE)
        return JOB_GIVEN;
    return reply.MPI_TAG == TAG_LATER ? JOB_LATER : JOB_NONE;
}

static void return_to_leader(void *context, job *returned, const hebb_error *failure)
{
    following *self = context;
    pthread_mutex_lock(&self->line);
    if (failure)
        MPI_Send(failure, sizeof *failure, MPI_BYTE, LEADER, TAG_FAILURE, MPI_COMM_WORLD);
    else
        send_job(LEADER, returned);
    pthread_mutex_unlock(&self->line);
    job_close(returned);
}

void follow_leader(const experiment *plan)
{
    following self = {plan, PTHREAD_MUTEX_INITIALIZER};
    for (;;) {
        MPI_Status order = await_message(LEADER);
        receive_bytes(order, nullptr, 0);
        if (order.MPI_TAG == TAG_DISMISS)
            return;
        shift here = {{ask_leader, return_to_leader, &self},
                      seconds_now() + RANK_SHIFT_SECONDS,
                      &stop_signal};
        team_for(plan->jobs_at_once, 0, work_shift, &here);
        interrupt_heeded();
        /* A signal may reach this rank alone, and then the others have to hear of it. */
        int number = stop_signal;
        MPI_Send(&number, sizeof number, MPI_BYTE, LEADER, TAG_OFF, MPI_COMM_WORLD);
    }
}
