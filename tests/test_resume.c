/* However a run is stopped, resuming it gives the same bytes. */
#include "support/command.h"
#include "support/files.h"
#include "support/planned.h"

#include "io/path.h"
#include "io/results.h"
#include "io/state.h"
#include <string.h>

static void save(planned *run, const char *path)
{
    FILE *file = fopen(path, "wb");
    REQUIRE(file != nullptr);
    state_write(file, &run->schedule, 0);
    REQUIRE(fclose(file) == 0);
}

static bool reload(planned *run, const char *path, hebb_error *error)
{
    planned_free(run);
    REQUIRE_OK(planned_init(run, error), error);
    FILE *file = fopen(path, "rb");
    REQUIRE(file != nullptr);
    bool ok = state_read(file, &run->schedule, 0, error);
    fclose(file);
    return ok;
}

static void run_to_the_end(const char *folder, bool reloading)
{
    planned run;
    hebb_error error;
    REQUIRE_OK(planned_init(&run, &error), &error);
    while (!schedule_finished(&run.schedule)) {
        REQUIRE_OK(planned_step(&run, &error), &error);
        save(&run, "state");
        REQUIRE_OK(!reloading || reload(&run, "state", &error), &error);
    }
    REQUIRE_OK(write_best_series(folder, &run.experiment, &error) &&
                   write_tables(folder, &run.experiment, &error),
               &error);
    planned_free(&run);
}

TEST(a_run_that_is_reloaded_at_every_step_ends_the_same)
{
    run_to_the_end("whole", false);
    run_to_the_end("broken", true);
    CHECK_STATUS(run_shell("diff -r whole broken"), 0);
}

TEST(a_changed_or_missing_byte_is_noticed)
{
    planned run;
    hebb_error error;
    REQUIRE_OK(planned_init(&run, &error) && planned_step(&run, &error) &&
                   planned_step(&run, &error),
               &error);
    save(&run, "state");
    size_t size;
    char *bytes = read_bytes("state", &size);
    for (size_t at = 0; at < size; at += at < 200 ? 7 : 251) {
        write_bytes("cut", bytes, at);
        bytes[at] ^= 1;
        write_bytes("changed", bytes, size);
        bytes[at] ^= 1;
        CHECK_THAT(!reload(&run, "cut", &error) && !reload(&run, "changed", &error), "byte %zu",
                   at);
    }
    CHECK(reload(&run, "state", &error));
    planned_free(&run);
}

TEST(a_path_that_is_cut_short_leads_nowhere)
{
    char here[PATH_MAX + 8] = ".";
    memset(here + 1, '/', PATH_MAX);
    write_text("state", "");
    CHECK(path_exists(".", "state") && !path_exists(here, "state") && !path_exists(here, "other"));
    remove_tree(path_in(here, "other").text);
    CHECK(file_exists("state"));
}

#define JOB HEBBSIM " -c job.ini --no-plots -q"

static void write_job(const char *samples)
{
    write_text("job.ini", test_format("[run]\nplugins = delta\nsamples = %s\ntrials = 3\n"
                                      "save_weights = all\n[grid]\ninput = 3x3\noutput = 3x3\n"
                                      "noise = 0.1\n[sweep]\nrun.seed = 1:6:1\n",
                                      samples));
}

/* Starts the job, and runs `action` once it has claimed its folder. $! is the job. */
static command_result while_running_in(const char *option, const char *folder, const char *action)
{
    return run_shell(JOB " -j 1 %s & until test -e %s/.hebbsim-work/identity; do sleep 0.01; done; "
                         "%s; wait $!",
                     option, folder, action);
}

static command_result while_running(const char *action)
{
    return while_running_in("-o out", "out", action);
}

TEST(a_signal_saves_the_work_and_says_how_to_go_on)
{
    write_job("200000");
    REQUIRE_DONE(run_shell(JOB " -o whole"));
    command_result stopped = while_running("sleep 0.05; kill -TERM $!");
    CHECK_STATUS(stopped, 128 + 15);
    CHECK_CONTAINS(stopped.err, "-c job.ini --no-plots -q -j 1 -o out --resume");
    CHECK(file_exists("out/.hebbsim-work/state") && !file_exists("out/curves.csv"));

    CHECK_REFUSED(run_shell(JOB " -o out"), "--resume");
    CHECK_REFUSED(run_shell(JOB " -o out --resume --set grid.noise=0.2"), "noise = 0.1",
                  "noise = 0.2");
    REQUIRE_DONE(run_shell(JOB " -o out --resume -j 3"));
    CHECK_STATUS(run_shell("diff -r whole out"), 0);
    CHECK_STATUS(run_shell(JOB " -o out --resume"), 0);
    CHECK_REFUSED(run_shell(JOB " -o out --resume --set run.trials=4"), "trials");
}

TEST(the_command_that_goes_on_names_the_folder_once)
{
    write_job("1e11");
    CHECK_CONTAINS(while_running_in("-qo out", "out", "kill -TERM $!").err, " -qo out --resume");
    CHECK_CONTAINS(while_running_in("", "results/*", "kill -TERM $!").err, " -o results/");
}

TEST(a_killed_run_leaves_its_last_save_and_damage_to_that_is_refused)
{
    write_job("1e11");
    CHECK_STATUS(
        while_running("until test -e out/.hebbsim-work/state; do sleep 0.01; done; kill -KILL $!"),
        128 + 9);
    REQUIRE_DONE(run_shell("truncate -s -1 out/.hebbsim-work/state"));
    CHECK_REFUSED(run_shell(JOB " -o out --resume"), "damaged", "--force");
    CHECK_STATUS(run_shell(JOB " -o out --force --set run.samples=10"), 0);
}

TEST(two_runs_cannot_share_a_folder)
{
    write_job("1e11");
    CHECK_CONTAINS(while_running(JOB " -o out --force; kill -TERM $!").err, "another run is using");
}

TEST(changed_data_or_code_is_named)
{
    write_text("job.ini", "[run]\nplugins = delta\nsamples = 1e11\n"
                          "[data]\ninputs = rows.csv\ntarget_columns = 2\n");
    write_text("rows.csv", "1,2\n2,4\n");
    while_running("kill -TERM $!");
    REQUIRE_DONE(run_shell("cp '%s/delta.so' . && echo >>delta.so", BUILD_PLUGIN_DIR));
    CHECK_REFUSED(run_shell(JOB " -o out --resume --plugin=./delta.so"),
                  "the plugin delta has changed");
    write_text("rows.csv", "1,2\n2,5\n");
    CHECK_REFUSED(run_shell(JOB " -o out --resume"), "the data has changed");
}

TEST(a_run_killed_while_moving_its_results_finishes_the_move)
{
    write_job("1e11");
    while_running("kill -TERM $!");
    REQUIRE_DONE(
        run_shell(JOB " -o whole --set run.samples=10 && cp -r whole out/.hebbsim-work/ready && "
                      "mv out/.hebbsim-work/ready/curves.csv out"));
    REQUIRE_DONE(run_shell(JOB " -o out --resume"));
    CHECK_STATUS(run_shell("diff -r whole out"), 0);
}
