/* Chooses the command, and prints what went wrong. */
#include "cli/commands.h"

#include "cli/cluster.h"
#include "core/memory.h"
#include "core/team.h"
#include "io/output.h"
#include <gsl/gsl_errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *word;
    int (*run)(int argc, char **argv);
} COMMANDS[] = {
    {"samples", samples_command},           {"apply", apply_command},
    {"plugins", plugins_command},           {"new-plugin", new_plugin_command},
    {"check-plugin", check_plugin_command},
};

int print_error(const hebb_error *error)
{
    fprintf(stderr, "hebbsim: %s\n", error->message);
    return (int)error->status;
}

void print_notes(const notes *list)
{
    for (size_t i = 0; i < list->count; i++)
        fprintf(stderr, "warning: %s\n", list->lines[i]);
}

/* Only the build of OpenBLAS that has threads of its own defines this. */
__attribute__((weak)) int blas_thread_shutdown_();

static void prepare_process()
{
    gsl_set_error_handler_off();
    team_set_size(team_size());
    /* Unused, they would still spin for the first tenth of a second, and hold up ours. */
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
    /* A write past a file-size limit should fail with its cause, not kill the process. */
    signal(SIGXFSZ, SIG_IGN);
    /* Small jobs and scratch come and go quickly, so keep their pages. Large blocks would fragment
     * the heap. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

static int choose_command(int argc, char **argv, const cluster *ranks)
{
    if (argc < 2 || argv[1][0] == '-')
        return run_command(argc, argv, ranks);
    if (ranks && !ranks->leads)
        return 0;
    if (strcmp(argv[1], "help") == 0)
        return run_command(1, argv, ranks);
    suggestion best = {.typed = argv[1]};
    for (size_t k = 0; k < COUNT_OF(COMMANDS); k++) {
        if (strcmp(argv[1], COMMANDS[k].word) == 0)
            return COMMANDS[k].run(argc - 1, argv + 1);
        suggestion_offer(&best, COMMANDS[k].word);
    }
    hebb_error error;
    if (best.distance <= 2)
        error_set(&error, HEBB_MISTAKE, "there is no command '%s'; did you mean '%s'?", argv[1],
                  best.nearest);
    else
        error_set(&error, HEBB_MISTAKE,
                  "there is no command '%s'; to run a settings file, use -c FILE, "
                  "and for the rest see --help",
                  argv[1]);
    return print_error(&error);
}

int dispatch(int argc, char **argv, const cluster *ranks)
{
    prepare_process();
    int status = choose_command(argc, argv, ranks);
    hebb_error error;
    return status != 0 || flush_stdout(&error) ? status : print_error(&error);
}
