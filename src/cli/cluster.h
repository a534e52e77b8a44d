/* What the run command needs in order to spread over processes. hebbsim-mpi supplies it. */
#ifndef CLI_CLUSTER_H
#define CLI_CLUSTER_H

#include "sim/schedule.h"

/* Every rank plans the experiment. One leads: it alone has the schedule, writes and prints. */
typedef struct cluster cluster;
struct cluster {
    bool leads;

    /* All ranks call this once. It is true only if all are ready, for the same run. */
    bool (*agree)(bool ready, uint64_t fingerprint, hebb_error *error);

    /* Then the leader calls this for each shift, and `dismiss` once at the end. */
    void (*lead_shift)(schedule *work);
    void (*dismiss)();

    /* The others call this, which returns when they are dismissed. */
    void (*follow)(const experiment *plan);
};

#endif
