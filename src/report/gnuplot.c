/* Shares the scripts among a few gnuplot processes, each of which loads its fonts only once. */
#include "report/gnuplot.h"

#include "core/memory.h"
#include "core/team.h"
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr size_t MAX_PROCESSES = 6;

/* Returns 0, or the number of the error. gnuplot gets no shell, no input and no init file. */
static int start_gnuplot(const char *folder, char *const *arguments, pid_t *process)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    failure = posix_spawn_file_actions_addchdir_np(&actions, folder);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && !failure; stream++)
        failure = posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    if (!failure)
        failure = posix_spawnp(process, arguments[0], &actions, nullptr, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Starts a process for figures first, first + step, and so on. */
static int start_share(const album *self, size_t first, size_t step, pid_t *process)
{
    char program[] = "gnuplot", option[] = "--default-settings";
    char **arguments = calloc(self->count + 3, sizeof *arguments);
    if (!arguments)
        return ENOMEM;
    size_t count = 0;
    arguments[count++] = program;
    arguments[count++] = option;
    bool named = true;
    for (size_t k = first; k < self->count && named; k += step) {
        arguments[count] = format_text(self->error, "%s.gp", self->entries[k].name);
        named = arguments[count++] != nullptr;
    }
    int failure = named ? start_gnuplot(self->folder, arguments, process) : ENOMEM;
    while (count > 2)
        free(arguments[--count]);
    free(arguments);
    return failure;
}

static int run_all(const album *self)
{
    pid_t processes[MAX_PROCESSES];
    size_t count = smaller(smaller(team_size(), MAX_PROCESSES), self->count);
    size_t started = 0;
    int failure = 0;
    while (started < count && !failure) {
        failure = start_share(self, started, count, &processes[started]);
        started += !failure;
    }
    for (size_t k = 0; k < started; k++)
        while (waitpid(processes[k], nullptr, 0) < 0 && errno == EINTR)
            continue;
    return failure;
}

static bool has_near_end(const char *path, const char *mark)
{
    char tail[16];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool found = fseek(file, -(long)sizeof tail, SEEK_END) == 0 &&
                 fread(tail, sizeof tail, 1, file) == 1 &&
                 memmem(tail, sizeof tail, mark, strlen(mark));
    fclose(file);
    return found;
}

/* gnuplot does not notice a full disk, so the files decide, not its exit status. */
static bool keep_if_whole(const album *self, album_entry *entry)
{
    char *svg = format_text(self->error, "%s/%s.svg", self->folder, entry->name);
    char *png = format_text(self->error, "%s/%s.png", self->folder, entry->name);
    bool named = svg && png;
    entry->drawn = named && has_near_end(svg, "</svg>") && has_near_end(png, "IEND");
    if (named && !entry->drawn) {
        unlink(svg);
        unlink(png);
    }
    free(svg);
    free(png);
    return named;
}

bool album_draw(album *self, notes *warnings)
{
    int failure = run_all(self);
    size_t missing = 0;
    for (size_t k = 0; k < self->count; k++) {
        if (!keep_if_whole(self, &self->entries[k]))
            return false;
        missing += !self->entries[k].drawn;
    }
    const char *remedy = "run 'gnuplot *.gp' in the figures folder of the results";
    if (failure == ENOENT)
        notes_add(warnings,
                  "no figures were drawn, as gnuplot was not found: install it (the package "
                  "gnuplot-nox on Debian and Ubuntu), then %s",
                  remedy);
    else if (failure)
        notes_add(warnings, "gnuplot could not be started (%s): to get the figures, %s",
                  strerror(failure), remedy);
    else if (missing)
        notes_add(warnings, "gnuplot failed to draw %zu of the %zu figures: to see why, %s",
                  missing, self->count, remedy);
    return true;
}
