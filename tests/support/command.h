/* Runs commands as a user would, through the shell, in the test's folder. */
#ifndef SUPPORT_COMMAND_H
#define SUPPORT_COMMAND_H

#include "harness.h"

/* The program under test, quoted for the shell. */
#define HEBBSIM "'" BUILD_DIR "/hebbsim'"

/* The texts last until the test ends. */
typedef struct {
    int status; /* 128 + N after signal N */
    const char *out, *err;
} command_result;

/* Standard input is empty. A command that hangs is killed, and a sanitizer's report fails. */
PRINTF_LIKE(1) command_result run_shell(const char *format, ...);

/* As in run_hebbsim("--plugin=%s -o out --no-plots", rule). */
PRINTF_LIKE(1) command_result run_hebbsim(const char *format, ...);

/* Both show standard error if the status is another. REQUIRE_DONE wants 0, and gives the result. */
#define CHECK_STATUS(result, expected) check_status(SITE(#result), result, expected)
#define REQUIRE_DONE(result) require_done(SITE(#result), result)

/* Exit status 2, with each of the given texts on standard error. */
#define CHECK_REFUSED(result, ...)                                                                 \
    check_refused(SITE(#result), result, (const char *const[]){__VA_ARGS__, nullptr})

bool check_status(check_site site, command_result result, int expected);
command_result require_done(check_site site, command_result result);
bool check_refused(check_site site, command_result result, const char *const *parts);

#endif
