/* hebbsim-mpi: the same program, with its jobs spread over MPI ranks. */
#include "cli/cluster.h"
#include "cli/commands.h"
#include "mpi/messages.h"
#include <limits.h>

/* The lowest rank that failed speaks for all, so that the user gets one message. */
static bool all_succeeded(bool ok, hebb_error *error)
{
    int rank, first;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&(int){ok ? INT_MAX : rank}, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == INT_MAX)
        return true;
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, MPI_COMM_WORLD);
    if (first != LEADER)
        error_locate(error, "rank %d", first);
    return false;
}

static bool agree(bool ready, uint64_t fingerprint, hebb_error *error)
{
    if (!all_succeeded(ready, error))
        return false;
    uint64_t leaders = fingerprint;
    MPI_Bcast(&leaders, 1, MPI_UINT64_T, LEADER, MPI_COMM_WORLD);
    return all_succeeded(leaders == fingerprint ||
                             REFUSE(error, "its settings, data or plugins differ from rank 0's"),
                         error);
}

int main(int argc, char **argv)
{
    int threading, rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    cluster ranks = {rank == LEADER, agree, lead_shift, dismiss_followers, follow_leader};
    int status = dispatch(argc, argv, &ranks);
    MPI_Finalize();
    return status;
}
