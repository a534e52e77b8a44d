/* When and how the state reaches the disk. The last good state stays until the next is whole. */
#include "io/saver.h"

#include "io/results.h"
#include "io/state.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

constexpr double LEAST_INTERVAL = 0.5;   /* seconds */
constexpr double WORK_PER_SAVE = 100;    /* so that saving takes a hundredth of the time */
constexpr double BYTES_PER_SECOND = 1e9; /* a guess, until a save has been timed */

static const char DRAFT_NAME[] = STATE_NAME ".part";

static bool check_saved_weights(const saver *self, hebb_error *error)
{
    const experiment *of = self->work->experiment;
    for (const series *each = of->series; each < of->series + of->series_count; each++)
        if (each->outcome.finished && !finished_series_intact(self->folder->staging, each))
            return REFUSE(error, "the saved weights of %s are damaged", each->plugin->rule.name);
    return true;
}

bool saver_load(saver *self, hebb_error *error)
{
    path_text name = path_in(self->folder->work, STATE_NAME);
    FILE *file = fopen(name.text, "rb");
    if (!file)
        return errno == ENOENT || FAIL(error, "cannot read %s: %s", name.text, strerror(errno));
    bool ok =
        state_read(file, self->work, self->fingerprint, error) && check_saved_weights(self, error);
    fclose(file);
    if (!ok && error->status == HEBB_MISTAKE)
        return REFUSE(error, "%s: %s; use --force to start again", name.text, error->message);
    return ok;
}

bool saver_is_due(const saver *self)
{
    double waited = seconds_now() - self->last_save;
    return waited >= fmax(LEAST_INTERVAL, WORK_PER_SAVE * self->last_cost) &&
           waited >= WORK_PER_SAVE * (double)state_bytes(self->work) / BYTES_PER_SECOND;
}

/* The state vouches for any weights that are staged already, so they reach the disk first. */
static bool has_staged_weights(const saver *self)
{
    const experiment *of = self->work->experiment;
    for (size_t i = 0; i < of->series_count; i++)
        if (of->series[i].save == SAVE_ALL)
            return true;
    return false;
}

static void *flush_draft(void *context)
{
    saver *self = context;
    path_text draft = path_in(self->folder->work, DRAFT_NAME);
    path_text state = path_in(self->folder->work, STATE_NAME);
    bool ok = (has_staged_weights(self) ? syncfs : fsync)(fileno(self->draft)) == 0 &&
              rename(draft.text, state.text) == 0;
    if (!ok) {
        self->flush_errno = errno;
        unlink(draft.text);
    }
    return nullptr;
}

static bool fail_to_save(const saver *self, int cause, hebb_error *error)
{
    return FAIL(error, "cannot save the state in %s: %s", self->folder->work, strerror(cause));
}

bool saver_wait(saver *self, hebb_error *error)
{
    if (!self->draft)
        return true;
    pthread_join(self->flusher, nullptr);
    fclose(self->draft);
    self->draft = nullptr;
    return self->flush_errno == 0 || fail_to_save(self, self->flush_errno, error);
}

bool saver_save(saver *self, hebb_error *error)
{
    double start = seconds_now();
    if (!saver_wait(self, error))
        return false;
    path_text draft = path_in(self->folder->work, DRAFT_NAME);
    self->draft = fopen(draft.text, "wbe");
    if (!self->draft)
        return fail_to_save(self, errno, error);
    state_write(self->draft, self->work, self->fingerprint);

    bool written = fflush(self->draft) == 0 && !ferror(self->draft);
    int cause = written ? pthread_create(&self->flusher, nullptr, flush_draft, self) : errno;
    if (!written || cause != 0) {
        fclose(self->draft);
        self->draft = nullptr;
        unlink(draft.text);
        return fail_to_save(self, cause, error);
    }
    self->last_save = seconds_now();
    self->last_cost = self->last_save - start;
    return true;
}
