/* Turns a word from the command line into a loaded rule, compiling it if it is a .c file. */
#include "cli/compile.h"
#include "core/location.h"
#include "core/memory.h"
#include "io/path.h"
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* As fast and as exact as the built-in rules. The result is stripped of names and paths, so the
 * same code always has the same fingerprint. */
static const char *const flags[] = {
    "-std=gnu23",      "-O3",
    "-fopenmp-simd",   "-ffp-contract=off",
    "-fno-math-errno", "-fno-trapping-math",
    "-fPIC",           "-fvisibility=hidden",
    "-shared",         "-s",
    "-Wall",           "-Werror=return-type",
    "-Wl,-z,defs",
};

constexpr int MAX_COMPILER_WORDS = 16;

static const char *environment(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && value[strspn(value, " ")] ? value : otherwise;
}

/* The compiler's messages all go to standard error, as they are. */
static bool run_compiler(const char *const *words, hebb_error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    pid_t child = 0;
    int cause = posix_spawnp(&child, words[0], &actions, nullptr, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause != 0)
        return REFUSE(error,
                      "cannot start the compiler %s: %s; install GCC 16, or set CC to another",
                      words[0], strerror(cause));
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return FAIL(error, "lost track of the compiler: %s", strerror(errno));
    return status == 0 || REFUSE(error, "it does not compile; the compiler's messages are above");
}

/* $CC may be several words, as in "ccache gcc". No shell reads them. */
static bool compile(const char *source, const char *object, hebb_error *error)
{
    char *compiler = format_text(error, "%s", environment("CC", "cc"));
    if (!compiler)
        return false;
    const char *files[] = {
        "-I",   built_in_folder(BUILD_INCLUDE_DIR, INCLUDE_DIR), source, "-o", object, "-lm",
        nullptr};
    const char *words[MAX_COMPILER_WORDS + COUNT_OF(flags) + COUNT_OF(files)];
    size_t count = 0;
    char *rest = nullptr;
    char *word = strtok_r(compiler, " ", &rest);
    for (; word && count < MAX_COMPILER_WORDS; word = strtok_r(nullptr, " ", &rest))
        words[count++] = word;
    memcpy(words + count, flags, sizeof flags);
    memcpy(words + count + COUNT_OF(flags), files, sizeof files);
    bool done = word ? REFUSE(error, "CC has more than %d words", MAX_COMPILER_WORDS)
                     : run_compiler(words, error);
    free(compiler);
    return done;
}

/* The loader's message opens with the object's path, which means nothing to the user. */
static void forget_path(hebb_error *error, const char *path)
{
    size_t length = strlen(path);
    if (strncmp(error->message, path, length) != 0)
        return;
    const char *rest = error->message + length + strspn(error->message + length, ": ");
    memmove(error->message, rest, strlen(rest) + 1);
}

static bool compile_and_load(plugin *into, const char *source, const char *folder,
                             hebb_error *error)
{
    path_text object = path_in(folder, "rule.so");
    bool done = compile(source, object.text, error) && plugin_load(into, object.text, error);
    if (!done)
        forget_path(error, object.text);
    return done;
}

/* Nothing is cached, so the code that runs is always the code in the file. */
static bool plugin_from_source(plugin *into, const char *source, hebb_error *error)
{
    struct stat status;
    if (stat(source, &status) != 0)
        return REFUSE(error, "%s; `hebbsim new-plugin NAME` starts a new rule", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return REFUSE(error, "it is not an ordinary file");

    const char *parent = environment("TMPDIR", P_tmpdir);
    path_text folder = path_in(parent, "hebbsim-XXXXXX");
    if (!mkdtemp(folder.text))
        return FAIL(error, "cannot make a folder to build in under %s: %s; set TMPDIR", parent,
                    strerror(errno));
    bool done = compile_and_load(into, source, folder.text, error);
    remove_tree(folder.text);
    return done;
}

/* A file of that name in the current folder is pointed out, and never run unasked. */
static bool plugin_from_name(plugin *into, const char *name, hebb_error *error)
{
    if (plugin_find(into, name, error))
        return true;
    char source[MAX_NAME_LENGTH + sizeof "./.c"];
    snprintf(source, sizeof source, "./%s.c", name);
    size_t used = strlen(error->message);
    if (is_plain_name(name) && access(source, F_OK) == 0)
        snprintf(error->message + used, sizeof error->message - used,
                 ". For the file in this folder, write %s", source);
    return false;
}

bool plugin_from_word(plugin *into, const char *word, hebb_error *error)
{
    bool is_source = strcmp(path_ending(word), ".c") == 0;
    if (!is_source && strcmp(path_ending(word), ".so") != 0 && !strchr(word, '/'))
        return plugin_from_name(into, word, error);

    /* With "./" before it, the compiler takes no file for an option, and dlopen does not search. */
    bool is_anchored = word[0] == '/' || (word[0] == '.' && strchr(word, '/'));
    char *path = format_text(error, "%s%s", is_anchored ? "" : "./", word);
    if (!path)
        return false;
    bool done = is_source ? plugin_from_source(into, path, error) || LOCATE(error, "%s", word)
                          : plugin_load(into, path, error);
    free(path);
    return done;
}
