/* Runs every command in the tutorial, and looks for each line that it shows in what is printed. */
#include "support/command.h"
#include "support/files.h"
#include <string.h>
#include <unistd.h>

/* Figures have tests of their own, and would take most of the time. */
static const char *output_of(const char *command)
{
    bool is_run = strncmp(command, "./hebbsim -", strlen("./hebbsim -")) == 0;
    command_result result = REQUIRE_DONE(run_shell("%s%s", command, is_run ? " --no-plots" : ""));
    CHECK_TEXT(result.err, "");
    return result.out;
}

TEST(every_command_prints_what_is_shown)
{
    REQUIRE(symlink(BUILD_DIR "/hebbsim", "hebbsim") == 0);
    REQUIRE(symlink(SOURCE_DIR "/examples", "examples") == 0);
    char *page = read_text(SOURCE_DIR "/docs/tutorial.md");
    const char *unread = "";
    size_t commands = 0;
    bool in_block = false;
    for (const char *line; (line = strsep(&page, "\n"));) {
        if (strncmp(line, "```", 3) == 0) {
            in_block = !in_block;
        } else if (in_block && line[0] == '$') {
            unread = output_of(line + 2);
            commands++;
        } else if (in_block && CHECK_CONTAINS(unread, line)) {
            unread = strstr(unread, line) + strlen(line);
        }
    }
    CHECK_BELOW(10, commands);
}
