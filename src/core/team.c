/* Nested parallel loops on one team of OpenMP threads.
 *
 * The outermost loop opens the parallel region. A thread that finds no index left counts itself
 * idle and waits at the barrier, where OpenMP hands it tasks. An inner loop makes one task for each
 * idle thread, and none otherwise, so a full machine pays nothing for the nesting. */
#include "core/team.h"

#include "core/memory.h"
#include <omp.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

/* OpenBLAS's own header clashes with GSL's. */
int openblas_get_num_threads();
void openblas_set_num_threads(int count);

constexpr size_t MOST_SHARES = 16;

typedef struct {
    size_t count, scratch_bytes;
    team_task *task;
    void *context;
    atomic_size_t *idle;  /* threads of the team that no loop has claimed */
    size_t shares;        /* share k is the indices k, k + shares, and so on */
    atomic_size_t *taken; /* from each share; null if one thread takes all */
    atomic_bool failed;
} loop;

static atomic_size_t chosen_size;
static thread_local loop *innermost;

size_t team_size()
{
    return chosen_size ? chosen_size : (size_t)omp_get_max_threads();
}

void team_set_size(size_t threads)
{
    chosen_size = threads;
    if (openblas_get_num_threads() != 1)
        openblas_set_num_threads(1);
}

bool team_has_idle()
{
    return innermost ? *innermost->idle > 0 : team_size() > 1;
}

static bool claim_idle(loop *self)
{
    size_t idle = atomic_load_explicit(self->idle, memory_order_relaxed);
    return idle > 0 && atomic_compare_exchange_strong(self->idle, &idle, idle - 1);
}

static void take_share(loop *self, size_t share, void *scratch)
{
    for (size_t index; (index = share + self->shares * self->taken[share]++) < self->count;)
        self->task(self->context, index, scratch);
}

/* A thread starts on its own share. So it gets the same indices loop after loop, and finds their
 * data in its own cache. */
static void take_shares(loop *self, void *scratch)
{
    size_t own = (size_t)omp_get_thread_num() % self->shares;
    for (size_t k = 0; k < self->shares; k++)
        take_share(self, (own + k) % self->shares, scratch);
}

static void take_indices(loop *self)
{
    char *room = self->scratch_bytes ? malloc(self->scratch_bytes + CACHE_LINE) : nullptr;
    if (self->scratch_bytes && !room) {
        self->failed = true;
        return;
    }
    void *scratch = room ? room + -(uintptr_t)room % CACHE_LINE : nullptr;

    loop *outer = innermost;
    innermost = self;
    if (self->taken)
        take_shares(self, scratch);
    else
        for (size_t index = 0; index < self->count; index++)
            self->task(self->context, index, scratch);
    innermost = outer;
    free(room);
}

/* A task group, since `taskwait` would also wait for the helpers of the loops around this one. */
static void take_indices_with_help(loop *self)
{
    atomic_size_t taken[MOST_SHARES] = {};
    self->taken = taken;
    self->shares = smaller(team_size(), MOST_SHARES);
#pragma omp taskgroup
    {
        for (size_t helpers = 1; helpers < self->count && claim_idle(self); helpers++) {
#pragma omp task firstprivate(self)
            {
                take_indices(self);
                ++*self->idle;
            }
        }
        take_indices(self);
    }
    self->taken = nullptr;
}

static void run_inner(loop *self)
{
    self->idle = innermost->idle;
    if (self->count > 1 && team_has_idle())
        take_indices_with_help(self);
    else
        take_indices(self);
    if (self->failed)
        innermost->failed = true;
}

/* Decaying weights pass through denormal numbers, which are a hundred times slower. */
#ifdef __x86_64__
static unsigned flush_denormals()
{
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return mode;
}
#define restore_denormals _mm_setcsr
#else
#define flush_denormals() 0U
#define restore_denormals (void)
#endif

static void run_outermost(loop *self)
{
    size_t threads = team_size(), starters = smaller(threads, self->count);
    atomic_size_t idle = threads - starters, taken = 0;
    self->taken = &taken;
    self->idle = &idle;
#pragma omp parallel num_threads(threads)
    {
        unsigned mode = flush_denormals();
        if ((size_t)omp_get_thread_num() < starters) {
            take_indices(self);
            idle++;
        }
#pragma omp barrier
        restore_denormals(mode);
    }
    self->idle = self->taken = nullptr;
}

bool team_for(size_t count, size_t scratch_bytes, team_task *task, void *context)
{
    if (count == 0)
        return true;
    loop self = {count, scratch_bytes, task, context, .shares = 1};
    if (innermost)
        run_inner(&self);
    else
        run_outermost(&self);
    return !self.failed;
}
