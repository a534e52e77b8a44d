/* Writes and reads saved state. One walk over the schedule serves both, and the count of bytes. */
#include "io/state.h"

#include "core/hash.h"
#include "core/memory.h"
#include <stdlib.h>
#include <string.h>

constexpr uint64_t MAGIC = 0x006d697362626568; /* "hebbsim" */

typedef struct {
    FILE *file; /* null to count only */
    bool reading;
    size_t bytes;
    uint64_t checksum;
    hebb_error *error;
} archive;

static bool damaged(archive *self)
{
    return REFUSE(self->error, "the saved state is damaged");
}

static bool pass(archive *self, void *memory, size_t size)
{
    self->bytes += size;
    if (!self->file)
        return true;
    if (!self->reading)
        fwrite(memory, 1, size, self->file);
    else if (fread(memory, 1, size, self->file) != size)
        return damaged(self);
    self->checksum = hash_bytes(self->checksum, memory, size);
    return true;
}

/* A number that the reader knows already. */
static bool pass_known(archive *self, uint64_t known)
{
    uint64_t found = known;
    return pass(self, &found, sizeof found) && (found == known || damaged(self));
}

/* A number that the reader is about to rely on, before the checksum has vouched for it. */
static bool pass_bounded(archive *self, uint64_t *number, uint64_t most)
{
    return pass(self, number, sizeof *number) && (*number <= most || damaged(self));
}

static bool pass_flag(archive *self, bool *flag)
{
    uint64_t number = *flag;
    bool ok = pass_bounded(self, &number, 1);
    *flag = number == 1;
    return ok;
}

static bool pass_weights(archive *self, series *of)
{
    /* A series has weights until it diverges, or finishes and is not the best. */
    if (of->outcome.diverged_at || (of->outcome.finished && !of->best))
        return !of->best || damaged(self);
    if (self->reading) {
        double *block = reserve(series_weight_doubles(of), sizeof *block, self->error);
        if (!block)
            return false;
        series_take_weights(of, block);
    }
    return pass(self, of->weights.first, series_weight_doubles(of) * sizeof(double));
}

static bool pass_series(archive *self, series *of)
{
    outcome *so_far = &of->outcome;
    size_t cells = series_curve_cells(of);
    return pass(self, &so_far->diverged_at, sizeof so_far->diverged_at) &&
           pass(self, &so_far->undetermined, sizeof so_far->undetermined) &&
           pass(self, &so_far->start, sizeof so_far->start) &&
           pass(self, &so_far->saved, sizeof so_far->saved) && pass_flag(self, &so_far->finished) &&
           pass_flag(self, &of->best) &&
           pass(self, of->tallies, (cells + of->details) * sizeof *of->tallies) &&
           pass(self, of->theory, cells * sizeof *of->theory) && pass_weights(self, of);
}

static bool pass_group(archive *self, schedule *work, size_t index)
{
    const group_plan *group = &work->experiment->groups[index];
    group_progress *progress = &work->progress[index];
    if (!pass_bounded(self, &progress->issued, group_pairs(group)) ||
        !pass_bounded(self, &progress->folded, progress->issued))
        return false;
    for (size_t i = 0; progress->folded > 0 && i < group->count; i++) {
        series *member = group->members[i]->series;
        if (!pass_series(self, member))
            return false;
        if (member->best)
            work->best[member->rule] = member;
    }
    return true;
}

/* The place comes first, since it says how much more there is. */
static bool pass_record(archive *self, job *of)
{
    job_place *place = of->place;
    const run_plan *plan = group_run(of->group);
    return pass_bounded(self, &place->seen, plan->samples) &&
           pass_bounded(self, &place->checkpoint, plan->checkpoints) &&
           pass_bounded(self, &place->started, 1) && pass_bounded(self, &place->finished, 1) &&
           pass_known(self, of->record_bytes) &&
           pass(self, place + 1, job_live_bytes(of) - sizeof *place);
}

static job *find_or_open(archive *self, schedule *work, size_t group, size_t pair)
{
    job *found = work->waiting;
    while (found && !(found->place->group == group && found->place->pair == pair))
        found = found->next;
    if (found)
        return found;
    found = job_open(work->experiment, group, pair, self->error);
    if (found) {
        found->next = work->waiting;
        work->waiting = found;
    }
    return found;
}

/* Between shifts, every pair that is issued and not yet folded is waiting. */
static bool pass_jobs(archive *self, schedule *work, size_t group)
{
    for (uint64_t pair = work->progress[group].folded; pair < work->progress[group].issued;
         pair++) {
        job *each = find_or_open(self, work, group, pair);
        if (!each || !pass_record(self, each))
            return false;
    }
    return true;
}

static bool pass_all(archive *self, schedule *work, uint64_t fingerprint)
{
    uint64_t format = STATE_FORMAT;
    if (!pass_known(self, MAGIC) || !pass(self, &format, sizeof format))
        return false;
    if (format != STATE_FORMAT)
        return REFUSE(self->error, "the saved state is damaged, or has format %ju and not %d",
                      (uintmax_t)format, STATE_FORMAT);
    bool ok = pass_known(self, fingerprint);
    for (size_t g = 0; ok && g < work->experiment->group_count; g++)
        ok = pass_group(self, work, g) && pass_jobs(self, work, g);
    return ok && pass_known(self, self->checksum);
}

size_t state_bytes(schedule *of)
{
    archive counter = {.error = &(hebb_error){}};
    pass_all(&counter, of, 0);
    return counter.bytes;
}

void state_write(FILE *file, schedule *of, uint64_t fingerprint)
{
    pass_all(&(archive){.file = file, .error = &(hebb_error){}}, of, fingerprint);
}

bool state_read(FILE *file, schedule *into, uint64_t fingerprint, hebb_error *error)
{
    archive reader = {.file = file, .reading = true, .error = error};
    return pass_all(&reader, into, fingerprint) && (fgetc(file) == EOF || damaged(&reader));
}
