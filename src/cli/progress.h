/* A line of progress on standard error, if that is a terminal. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

typedef struct {
    bool wanted, shown;
    double start, share_at_start; /* a resumed run does not start from 0 */
} progress_line;

progress_line progress_begin(bool quiet, double share);
void progress_show(progress_line *self, double share);
void progress_clear(progress_line *self);

#endif
