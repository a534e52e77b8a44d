/* A job is one pair of trials of one group. It is the unit of work for threads, ranks and resuming.
 *
 * All that a job has done lies in its record, one flat block with no pointers. The same bytes are
 * its saved state, the message between ranks, and its result. Its working space can be rebuilt. */
#ifndef SIM_JOB_H
#define SIM_JOB_H

#include "core/network.h"
#include "sim/group.h"

constexpr size_t MOST_ROUND_CHUNKS = 32;

/* The start of a record. */
typedef struct {
    uint64_t group, pair;
    uint64_t seen;       /* samples that each trial has had */
    uint64_t checkpoint; /* the next to be measured */
    uint64_t started, finished;
} job_place;

/* One network's own results. */
typedef struct {
    uint64_t diverged_at, undetermined;
    double start; /* the lead metric before training */
} network_log;

/* One member of the group in one trial. The pointers, but for `work`, are into the record. */
typedef struct {
    network_log *log;
    double *values; /* laid out like the series' tallies; the pair's go with the first trial */
    void *network;
    double *weights; /* as last read */
    void *work;
    double latest[METRIC_COUNT]; /* as last measured */
} entrant;

/* Room for a round's samples, which holds those from `first` up to `end`. */
typedef struct {
    double *inputs, *targets;
    uint64_t first, end;
} drawn_samples;

typedef struct {
    stream random;
    entrant entrants[MAX_MEMBERS];
    void *measure_work[MAX_MEASURES];
    drawn_samples drawn, ahead;       /* the latter only if the job draws ahead */
    batch batches[MOST_ROUND_CHUNKS]; /* the drawn samples that are to be learnt now */
    size_t batch_count;
} trial;

typedef struct job job;
struct job {
    job *next; /* in whatever list it waits */
    const experiment *experiment;
    const group_plan *group;
    const source *source;
    hebb_source facts;
    learner learners[MAX_MEMBERS];
    measuring measurings[MAX_MEASURES];
    size_t round_samples; /* whole chunks */
    bool draws_ahead;     /* since its panels are too few for the threads */
    size_t trial_count;   /* 2, or 1 for an odd trial out */
    trial trials[2];

    job_place *place; /* and the rest of the record after it */
    size_t record_bytes, bytes_without_weights;
    void *work; /* null until it first runs here */
    size_t work_bytes;
};

/* A job that has not started. To go on with one, copy its record over `place`. */
job *job_open(const experiment *of, size_t group, size_t pair, hebb_error *error);
void job_close(job *self);

/* How much of the record means anything yet, in whole cache lines. */
size_t job_live_bytes(const job *self);

bool job_make_work(job *self, hebb_error *error);

typedef struct {
    double alone, among_others, for_each_thread;
} job_needs;

/* The memory for a job of this group, in bytes. */
bool job_measure_needs(const experiment *of, size_t group, job_needs *needs, hebb_error *error);

#endif
