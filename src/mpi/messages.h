/* What ranks say to each other during a shift.
 *
 * A follower's thread asks for a job, and the leader answers at once with a record, LATER or NONE.
 * The thread later sends the record back, finished or not. When all a follower's threads have left
 * the shift, it says OFF. Only the follower ever starts an exchange. */
#ifndef MPI_MESSAGES_H
#define MPI_MESSAGES_H

#include "sim/schedule.h"
#include <mpi.h>

constexpr size_t LEADER = 0;

typedef enum {
    TAG_ASK,
    TAG_PLACE, /* a job_place; its record follows */
    TAG_RECORD,
    TAG_LATER,
    TAG_NONE,
    TAG_FAILURE, /* a hebb_error */
    TAG_OFF,     /* the number of the signal that the follower got, or 0 */
    TAG_SHIFT,   /* from the leader between shifts: another begins */
    TAG_DISMISS, /* or none does */
} message_tag;

/* Long enough that jobs seldom travel for the sake of a shift's end. */
constexpr double RANK_SHIFT_SECONDS = 1.0;

/* A message that is only its tag. */
void send_tag(int to, message_tag tag);

/* Waits without spinning, since the core has other work. Leaves the message unread. */
MPI_Status await_message(int from);

/* Reads a message of at most `size` bytes. */
void receive_bytes(MPI_Status waiting, void *bytes, size_t size);

void send_job(int to, const job *sent);

/* After a TAG_PLACE. Without the memory for the record, it ends all ranks with the reason. */
job *receive_job(MPI_Status waiting, const experiment *of);

void lead_shift(schedule *work);
void dismiss_followers();
void follow_leader(const experiment *plan);

#endif
