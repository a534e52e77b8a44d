/* The run command: settings, experiment, training, files, table. */
#include "cli/cluster.h"
#include "cli/commands.h"
#include "cli/configure.h"
#include "cli/identity.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "core/team.h"
#include "io/output.h"
#include "io/results.h"
#include "io/saver.h"
#include "report/report.h"

constexpr size_t ALL_DIVERGED = 3; /* an exit status */

constexpr double SHIFT_SECONDS = 0.25;

/* Results that took longer than this are worth waiting for the disk. */
constexpr double WORTH_SYNCING = 10;

typedef struct {
    int argc;
    char **argv;
    options options;
    const cluster *cluster; /* null for one process */
    settings *settings;
    experiment experiment;
    identity identity;
    results_folder folder;
    schedule schedule;
    saver saver;
} run;

static bool plan(run *self, hebb_error *error)
{
    if (self->options.threads)
        team_set_size(self->options.threads);
    self->settings = settings_load(&self->options, true, error);
    return self->settings && experiment_plan(&self->experiment, self->settings, error) &&
           identity_make(&self->identity, &self->experiment, error);
}

static void work_one_shift(run *self)
{
    shift here = {schedule_supply(&self->schedule), seconds_now() + SHIFT_SECONDS, &stop_signal};
    if (self->cluster)
        self->cluster->lead_shift(&self->schedule);
    else
        team_for(self->experiment.jobs_at_once, 0, work_shift, &here);
}

static bool train(run *self, hebb_error *error)
{
    schedule *work = &self->schedule;
    progress_line progress = progress_begin(self->options.quiet, schedule_share_done(work));
    bool ok = true;
    for (size_t shifts = 0; ok && !stop_signal && !schedule_finished(work); shifts++) {
        if (shifts > 0)
            progress_show(&progress, schedule_share_done(work));
        if (saver_is_due(&self->saver))
            ok = saver_save(&self->saver, error);
        if (ok)
            work_one_shift(self);
        if (work->failed) {
            *error = work->failure;
            ok = false;
        }
    }
    progress_clear(&progress);
    return ok;
}

static bool write_results(run *self, hebb_error *error)
{
    const char *staging = self->folder.staging;
    const experiment *results = &self->experiment;
    report_request report = {results, self->options.config, self->identity.config,
                             !self->options.no_plots};
    notes warnings = {};
    bool ok = write_text_file(staging, CONFIG_NAME, self->identity.config, error) &&
              write_tables(staging, results, error) && write_best_series(staging, results, error) &&
              report_write(staging, &report, &warnings, error) &&
              write_summary(staging, results, self->identity.fingerprint, error);
    if (!stop_signal)
        print_notes(&warnings);
    notes_free(&warnings);
    return ok;
}

static int conclude(const run *self)
{
    const experiment *results = &self->experiment;
    if (!self->options.quiet) {
        print_results(results);
        print_recall(results);
    }
    fflush(stdout);
    print_troubles(results);
    if (!self->options.quiet || !self->options.output)
        printf("%sResults are in %s\n", self->options.quiet ? "" : "\n", self->folder.path);
    for (size_t i = 0; i < results->series_count; i++)
        if (!results->series[i].outcome.diverged_at)
            return 0;
    return ALL_DIVERGED;
}

static int stop_for_signal(run *self, hebb_error *error)
{
    interrupt_heeded();
    if (!saver_save(&self->saver, error) || !saver_wait(&self->saver, error))
        print_error(error);
    interrupt_explain();
    return SIGNALLED + stop_signal;
}

static int train_and_write(run *self, bool resumed, hebb_error *error)
{
    double start = seconds_now();
    self->saver =
        (saver){&self->folder, &self->schedule, self->identity.fingerprint, .last_save = start};
    if (!schedule_init(&self->schedule, &self->experiment, error) ||
        !saver_load(&self->saver, error))
        return print_error(error);
    self->schedule.keeper = write_finished_series;
    self->schedule.keeper_context = self->folder.staging;

    bool ok = train(self, error) && (stop_signal || write_results(self, error));
    if (stop_signal && !self->schedule.failed)
        return stop_for_signal(self, error);
    /* The results are whole, so a save that failed on its way no longer matters. */
    saver_wait(&self->saver, &(hebb_error){});
    bool durable = resumed || seconds_now() - start > WORTH_SYNCING;
    return ok && folder_publish(&self->folder, durable, error) ? conclude(self)
                                                               : print_error(error);
}

static int run_in_folder(run *self, hebb_error *error)
{
    holding found = HOLDS_NOTHING;
    interrupt_compose(self->argc, self->argv, self->options.output ? nullptr : self->folder.path);
    interrupt_watch();
    if (self->options.resume && !identity_check(&self->identity, &self->folder, &found, error))
        return print_error(error);
    if (found == HOLDS_NOTHING && !identity_stamp(&self->identity, &self->folder, error))
        return print_error(error);
    if (found == HOLDS_UNFINISHED && path_exists(self->folder.work, READY_NAME)) {
        if (!folder_publish(&self->folder, true, error))
            return print_error(error);
        found = HOLDS_FINISHED;
    }
    if (found != HOLDS_FINISHED)
        return train_and_write(self, found == HOLDS_UNFINISHED, error);
    if (!self->options.quiet)
        printf("The run has finished already. Results are in %s\n", self->folder.path);
    return 0;
}

/* A refusal leaves an earlier run as it was, and a failure leaves whatever can be resumed. */
static bool leaves_work(const results_folder *folder, int status)
{
    if (!folder->locked || status == 0 || status == ALL_DIVERGED)
        return false;
    if (status == HEBB_FAILURE)
        return path_exists(folder->work, STATE_NAME) || path_exists(folder->work, READY_NAME);
    return path_exists(folder->work, IDENTITY_NAME);
}

static int lead(run *self, hebb_error *error)
{
    folder_use use = self->options.force ? FOLDER_REPLACE : FOLDER_NEW;
    bool opened = folder_open(&self->folder, self->options.output,
                              self->options.resume ? FOLDER_RESUME : use, error);
    int status = opened ? run_in_folder(self, error) : print_error(error);
    if (self->cluster)
        self->cluster->dismiss();
    bool keep = leaves_work(&self->folder, status);
    if (keep && status == HEBB_FAILURE)
        interrupt_explain();
    schedule_free(&self->schedule);
    folder_close(&self->folder, keep);
    return status;
}

static int run_experiment(run *self, bool parsed, hebb_error *error)
{
    bool ready = parsed && plan(self, error);
    if (self->cluster)
        ready = self->cluster->agree(ready, self->identity.fingerprint, error);
    if (!self->cluster || self->cluster->leads) {
        /* A line that was skipped, or a column left out, often explains a refusal too. */
        print_notes(&self->experiment.notes);
        return ready ? lead(self, error) : print_error(error);
    }
    if (ready) {
        interrupt_watch();
        self->cluster->follow(&self->experiment);
    }
    return 0;
}

int run_command(int argc, char **argv, const cluster *ranks)
{
    run self = {.argc = argc, .argv = argv, .cluster = ranks};
    hebb_error error;
    int status = 0;
    bool parsed = options_parse(&self.options, argc, argv, &error), speaks = !ranks || ranks->leads;
    if (!parsed || !(argc == 1 || self.options.help || self.options.version))
        status = run_experiment(&self, parsed, &error);
    else if (speaks)
        options_describe(&self.options);

    identity_free(&self.identity);
    experiment_free(&self.experiment);
    if (self.settings)
        settings_free(self.settings);
    options_free(&self.options);
    return status;
}
