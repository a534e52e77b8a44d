/* Sending and receiving jobs. */
#include "mpi/messages.h"

#include "cli/commands.h"
#include "core/memory.h"
#include <time.h>

static const struct timespec BETWEEN_LOOKS = {.tv_nsec = 200000};

void send_tag(int to, message_tag tag)
{
    MPI_Send(nullptr, 0, MPI_BYTE, to, (int)tag, MPI_COMM_WORLD);
}

MPI_Status await_message(int from)
{
    MPI_Status status;
    for (int arrived = 0;; nanosleep(&BETWEEN_LOOKS, nullptr)) {
        /* Open MPI's first look only fetches what has come, and its second sees it. */
        for (int look = 0; look < 2 && !arrived; look++)
            MPI_Iprobe(from, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
        if (arrived)
            return status;
    }
}

void receive_bytes(MPI_Status waiting, void *bytes, size_t size)
{
    MPI_Recv(bytes, (int)size, MPI_BYTE, waiting.MPI_SOURCE, waiting.MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
}

/* MPI counts in ints, so a record goes in pieces. */
constexpr size_t PIECE_BYTES = 1 << 30;

void send_job(int to, const job *sent)
{
    MPI_Send(sent->place, sizeof *sent->place, MPI_BYTE, to, TAG_PLACE, MPI_COMM_WORLD);
    for (size_t at = 0, size = job_live_bytes(sent); at < size; at += PIECE_BYTES)
        MPI_Send((char *)sent->place + at, (int)smaller(PIECE_BYTES, size - at), MPI_BYTE, to,
                 TAG_RECORD, MPI_COMM_WORLD);
}

job *receive_job(MPI_Status waiting, const experiment *of)
{
    job_place place;
    hebb_error error;
    receive_bytes(waiting, &place, sizeof place);
    job *received = job_open(of, place.group, place.pair, &error);
    if (!received) {
        MPI_Abort(MPI_COMM_WORLD, print_error(&error));
        return nullptr;
    }
    *received->place = place;
    waiting.MPI_TAG = TAG_RECORD;
    for (size_t at = 0, size = job_live_bytes(received); at < size; at += PIECE_BYTES)
        receive_bytes(waiting, (char *)received->place + at, smaller(PIECE_BYTES, size - at));
    return received;
}
