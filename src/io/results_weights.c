/* A series' folder: its weights and its model. */
#include "io/results.h"

#include "core/hash.h"
#include "core/memory.h"
#include "core/team.h"
#include "io/model.h"
#include "io/npy.h"
#include "io/output.h"
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>

static const char *const SERIES_FILES[] = {"weights.npy", "weights_mean.npy",
                                           "weights_variance.npy", "model.json"};

static bool has_own_folder(const series *of)
{
    return of->save == SAVE_ALL && of->axes != 0 && !of->outcome.diverged_at;
}

static void own_folder(const series *of, char name[FOLDER_NAME_SIZE])
{
    snprintf(name, FOLDER_NAME_SIZE, "%s/%zu", of->plugin->rule.name, of->combination);
}

bool series_folder(const series *of, char name[FOLDER_NAME_SIZE])
{
    if (of->best)
        snprintf(name, FOLDER_NAME_SIZE, "%s", of->plugin->rule.name);
    else
        own_folder(of, name);
    return of->best ? of->save != SAVE_NONE : has_own_folder(of);
}

static bool write_model(const char *path, const source *from, const series *of, hebb_error *error)
{
    model saved = {
        .rule = of->plugin->rule.name,
        .activation = of->traits.activation,
        .inputs = of->facts.inputs,
        .outputs = of->facts.outputs,
        .prepare.coding = coding_of(of->facts.input),
    };
    if (from->type->describe)
        from->type->describe(from, &saved);
    return model_write(path, &saved, error);
}

static bool write_series(const char *folder, const char *name, const source *from, const series *of,
                         hebb_error *error)
{
    const double *matrices[] = {of->weights.first, of->weights.mean, of->weights.variance};
    char *path = format_text(error, "%s/%s", folder, name);
    bool ok = path && make_folder(path, error);
    for (size_t k = 0; ok && k < COUNT_OF(matrices); k++)
        ok = npy_write(path, SERIES_FILES[k], matrices[k], of->facts.outputs, of->facts.inputs,
                       error);
    ok = ok && write_model(path, from, of, error);
    free(path);
    return ok;
}

static bool checksum_series(const char *folder, const series *of, uint64_t *sum)
{
    char name[FOLDER_NAME_SIZE], path[PATH_MAX];
    own_folder(of, name);
    *sum = 0;
    for (size_t k = 0; k < COUNT_OF(SERIES_FILES); k++)
        if (snprintf(path, sizeof path, "%s/%s/%s", folder, name, SERIES_FILES[k]) >= PATH_MAX ||
            !hash_file(sum, path))
            return false;
    return true;
}

bool write_finished_series(void *folder, const source *from, series *finished, hebb_error *error)
{
    if (!has_own_folder(finished))
        return true;
    char name[FOLDER_NAME_SIZE];
    own_folder(finished, name);
    return write_series(folder, name, from, finished, error) &&
           (checksum_series(folder, finished, &finished->outcome.saved) ||
            FAIL(error, "cannot read back the weights in %s/%s", (char *)folder, name));
}

bool finished_series_intact(const char *folder, const series *finished)
{
    uint64_t sum;
    return !has_own_folder(finished) ||
           (checksum_series(folder, finished, &sum) && sum == finished->outcome.saved);
}

typedef struct {
    const char *folder;
    const experiment *results;
    atomic_bool failed;
    hebb_error *error; /* the first */
} saving_best;

static bool write_if_best(const saving_best *job, const series *of, hebb_error *error)
{
    char name[FOLDER_NAME_SIZE];
    if (!of->best || !series_folder(of, name))
        return true;
    const source *from = experiment_borrow_source(job->results, of, error);
    if (!from)
        return false;
    bool ok = write_series(job->folder, name, from, of, error);
    experiment_return_source(job->results, from);
    return ok;
}

static void save_series(void *context, size_t index, void *scratch)
{
    (void)scratch;
    saving_best *job = context;
    hebb_error error;
    if (!write_if_best(job, &job->results->series[index], &error) &&
        !atomic_exchange(&job->failed, true))
        *job->error = error;
}

/* Large weights take a while to write, so the rules go side by side. */
bool write_best_series(const char *folder, const experiment *results, hebb_error *error)
{
    saving_best job = {.folder = folder, .results = results, .error = error};
    team_for(results->series_count, 0, save_series, &job);
    return !job.failed;
}
