/* `hebbsim check-plugin RULE` loads and tries a rule in a child process, so as to outlive it. */
#include "check/conformance.h"
#include "cli/commands.h"
#include "cli/compile.h"
#include "cli/help.h"
#include "core/memory.h"
#include "core/parameter.h"
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define USAGE "hebbsim check-plugin RULE [KEY=VALUE]... [--timeout=SECONDS]"

static const hebb_parameter timeout = {
    .name = "timeout", .kind = HEBB_COUNT, .preset = "20", .low = 1, .high = 1e6};

constexpr int COMPILING_SECONDS = 30;

typedef struct {
    const char *word;
    const char *const *settings;
    unsigned seconds;
} request;

/* Memory that the child shares with its parent. */
typedef struct {
    whereabouts now;
    bool finished, passed;
    hebb_error error;
} examination;

static bool parse_request(request *asked, int argc, char **argv, hebb_error *error)
{
    static const struct option known[] = {{"timeout", required_argument, nullptr, 't'}, {}};
    const char *seconds = timeout.preset;
    for (int option; (option = getopt_long(argc, argv, ":", known, nullptr)) != -1;
         seconds = optarg)
        if (option != 't')
            return REFUSE(error, "cannot use %s; the command is: " USAGE, argv[optind - 1]);
    parameter_value value;
    if (!parameter_parse(&timeout, seconds, &value, error))
        return LOCATE(error, "--timeout");
    if (optind == argc)
        return REFUSE(error, "name a rule, or its .c or .so file: " USAGE);
    *asked =
        (request){argv[optind], (const char *const *)argv + optind + 1, (unsigned)value.number};
    return true;
}

static bool examine(const request *asked, whereabouts *now, hebb_error *error)
{
    plugin rule;
    alarm(asked->seconds + COMPILING_SECONDS);
    if (!plugin_from_word(&rule, asked->word, error))
        return false;
    return conformance_check(&rule, asked->settings, asked->seconds, now, error) ||
           LOCATE(error, "%s", asked->word);
}

static _Noreturn void be_child(const request *asked, examination *shared)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const int endings[] = {SIGALRM, SIGSEGV, SIGBUS, SIGFPE, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        signal(endings[i], SIG_DFL);
    shared->passed = examine(asked, &shared->now, &shared->error);
    shared->finished = true;
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}

static const char *likely_cause(const whereabouts *now)
{
    if (!now->calling)
        return "Check that its table of parameters ends with a row of {}.";
    if (now->without_targets)
        return "It declares .targets = HEBB_NONE, so the pointer to the targets is null. If it "
               "reads them, drop that declaration.";
    return "Check its indices and pointers, and that `memory` asks for all the state, digest and "
           "scratch that it uses.";
}

static bool explain_death(const request *asked, const whereabouts *now, int status,
                          hebb_error *error)
{
    char place[sizeof now->exercise + 64] = "while it was loaded";
    if (now->calling)
        snprintf(place, sizeof place, "in %s, %s", now->calling, now->exercise);
    if (!WIFSIGNALED(status))
        return REFUSE(
            error,
            "%s: it ended the program %s.\nA rule never calls exit(). To refuse a source, "
            "return the reason from `prepare`.",
            asked->word, place);
    if (WTERMSIG(status) == SIGALRM)
        return REFUSE(error,
                      "%s: it was still running after %u s %s.\nLook for a loop that never ends. "
                      "If the rule is only slow, raise --timeout.",
                      asked->word, asked->seconds + (now->calling ? 0 : COMPILING_SECONDS), place);
    return REFUSE(error, "%s: it crashed (%s) %s.\n%s", asked->word, strsignal(WTERMSIG(status)),
                  place, likely_cause(now));
}

static void print_pass(const request *asked, const whereabouts *now)
{
    for (const conformance_test *test = conformance_tests; test->claim; test++)
        printf("ok  %s\n", test->claim);
    printf("%s passed, in %zu combinations of samples, shape and settings.\n", asked->word,
           now->passed);
}

/* No OpenMP thread may have started yet: the child would wait for it for ever. */
static bool supervise(const request *asked, examination *shared, hebb_error *error)
{
    pid_t child = fork();
    if (child == 0)
        be_child(asked, shared);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return FAIL(error, "cannot run the checks in a process of their own: %s", strerror(errno));
    if (!shared->finished)
        return explain_death(asked, &shared->now, status, error);
    if (shared->passed)
        print_pass(asked, &shared->now);
    *error = shared->error;
    return shared->passed;
}

static bool check_plugin(const request *asked, hebb_error *error)
{
    examination *shared =
        mmap(nullptr, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return FAIL(error, "cannot share memory with the checks: %s", strerror(errno));
    bool passed = supervise(asked, shared, error);
    munmap(shared, sizeof *shared);
    return passed;
}

int check_plugin_command(int argc, char **argv)
{
    if (help_was_given(argc, argv,
                       USAGE
                       "\n\nLooks for faults in a rule, given by name or as a .c or .so file."))
        return EXIT_SUCCESS;
    request asked;
    hebb_error error;
    bool passed = parse_request(&asked, argc, argv, &error) && check_plugin(&asked, &error);
    return passed ? EXIT_SUCCESS : print_error(&error);
}
