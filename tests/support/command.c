/* Runs commands as a user would, through the shell, in the test's folder. */
#include "command.h"
#include "files.h"
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_SECONDS "300"

static const char *take_text(FILE *file)
{
    const char *text = read_text(test_format("/dev/fd/%d", fileno(file)));
    fclose(file);
    return text;
}

static command_result run_line(char *line)
{
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    REQUIRE(out && err);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(err), STDERR_FILENO);
    char *words[] = {"timeout", "--signal=KILL", PATIENCE_SECONDS, "sh", "-c", line, nullptr};
    pid_t child = 0;
    int status = 0;
    int failure = posix_spawnp(&child, words[0], &actions, nullptr, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    REQUIRE(failure == 0 && waitpid(child, &status, 0) == child);

    command_result result = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                             take_text(out), take_text(err)};
    CHECK_THAT(!strstr(result.err, "Sanitizer") && !strstr(result.err, "runtime error:"), "%s\n%s",
               line, result.err);
    return result;
}

__attribute__((format(printf, 2, 0))) static command_result
run_formatted(const char *program, const char *format, va_list arguments)
{
    char *text = nullptr;
    REQUIRE(vasprintf(&text, format, arguments) >= 0);
    return run_line(test_format("%s%s", program, (char *)test_keep(text)));
}

command_result run_shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    command_result result = run_formatted("", format, arguments);
    va_end(arguments);
    return result;
}

command_result run_hebbsim(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    command_result result = run_formatted(HEBBSIM " ", format, arguments);
    va_end(arguments);
    return result;
}

bool check_status(check_site site, command_result result, int expected)
{
    return check_that(site, result.status == expected, "exit status %d, not %d\n%s", result.status,
                      expected, result.err);
}

command_result require_done(check_site site, command_result result)
{
    if (result.status != 0)
        test_abandon(site, "exit status %d\n%s%s", result.status, result.err, result.out);
    test_pass();
    return result;
}

bool check_refused(check_site site, command_result result, const char *const *parts)
{
    bool held = check_status(site, result, HEBB_MISTAKE);
    for (; *parts; parts++)
        held = check_contains(site, result.err, *parts, true) && held;
    return held;
}
