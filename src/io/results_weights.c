/* A series' folder: its weights and its model. */
#include "io/results.h"

#include "core/hash.h"
#include "core/memory.h"
#include "core/team.h"
#include "io/model.h"
#include "io/npy.h"
#include "io/output.h"

constexpr size_t MATRICES = 3;

static const char *const SERIES_FILES[] = {WEIGHTS_NAME, "weights_mean.npy", "weights_variance.npy",
                                           MODEL_NAME};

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

typedef struct {
    const char *path;
    const series *of;
    bool written[MATRICES];
    hebb_error errors[MATRICES];
} matrix_files;

static void write_matrix(void *context, size_t k, void *)
{
    matrix_files *job = context;
    const series *of = job->of;
    const double *matrices[MATRICES] = {of->weights.first, of->weights.mean, of->weights.variance};
    job->written[k] = npy_write(job->path, SERIES_FILES[k], matrices[k], of->facts.outputs,
                                of->facts.inputs, &job->errors[k]);
}

/* Large weights take a while to write, so the files go side by side. */
static bool write_matrices(const char *path, const series *of, hebb_error *error)
{
    matrix_files job = {.path = path, .of = of};
    team_for(MATRICES, 0, write_matrix, &job);
    for (size_t k = 0; k < MATRICES; k++)
        if (!job.written[k]) {
            *error = job.errors[k];
            return false;
        }
    return true;
}

static bool write_series(const char *folder, const char *name, const source *from, const series *of,
                         hebb_error *error)
{
    path_text path = path_in(folder, name);
    return make_folder(path.text, error) && write_matrices(path.text, of, error) &&
           write_model(path.text, from, of, error);
}

static bool checksum_series(const char *folder, const series *of, uint64_t *sum)
{
    char name[FOLDER_NAME_SIZE];
    own_folder(of, name);
    path_text own = path_in(folder, name);
    *sum = 0;
    for (size_t k = 0; k < COUNT_OF(SERIES_FILES); k++)
        if (!hash_file(sum, path_in(own.text, SERIES_FILES[k]).text))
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

bool write_best_series(const char *folder, const experiment *results, hebb_error *error)
{
    for (const series *of = results->series; of < results->series + results->series_count; of++) {
        char name[FOLDER_NAME_SIZE];
        if (!of->best || !series_folder(of, name))
            continue;
        const source *from = experiment_borrow_source(results, of, error);
        if (!from)
            return false;
        bool ok = write_series(folder, name, from, of, error);
        experiment_return_source(results, from);
        if (!ok)
            return false;
    }
    return true;
}
