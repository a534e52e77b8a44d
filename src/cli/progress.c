/* The progress bar. */
#include "cli/progress.h"

#include "sim/worker.h"
#include <stdio.h>
#include <unistd.h>

constexpr int BAR_WIDTH = 30;

progress_line progress_begin(bool quiet, double share)
{
    return (progress_line){!quiet && isatty(STDERR_FILENO), false, seconds_now(), share};
}

static void print_time_left(double seconds)
{
    if (seconds < 100)
        fprintf(stderr, ", %.0f s left", ceil(seconds));
    else if (seconds < 6000)
        fprintf(stderr, ", %.0f min left", seconds / 60);
    else if (isfinite(seconds))
        fprintf(stderr, ", %.1f h left", seconds / 3600);
}

void progress_show(progress_line *self, double share)
{
    if (!self->wanted)
        return;
    char bar[BAR_WIDTH + 1] = "";
    for (int k = 0; k < BAR_WIDTH; k++)
        bar[k] = k < (int)(share * BAR_WIDTH) ? '#' : '.';
    fprintf(stderr, "\r[%s] %3.0f%%", bar, floor(100 * share));
    print_time_left((seconds_now() - self->start) * (1 - share) / (share - self->share_at_start));
    fputs("\033[K", stderr);
    self->shown = true;
}

void progress_clear(progress_line *self)
{
    if (self->shown)
        fputs("\r\033[K", stderr);
    self->shown = false;
}
