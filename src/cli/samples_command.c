/* `hebbsim samples`: writes what the first trial trains on, in memory that does not grow. */
#include "cli/commands.h"

#include "cli/configure.h"
#include "core/memory.h"
#include "core/team.h"
#include "io/folder.h"
#include "io/npy.h"
#include "io/output.h"
#include "sim/source.h"
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

constexpr size_t PIECE_VALUES = 1 << 19; /* drawn at once, if a chunk is no larger */

static const char INPUTS[] = "inputs.npy", TARGETS[] = "targets.npy", OPTIMUM[] = "optimum.npy";

typedef struct {
    const char *folder;
    const source *from;
    run_plan plan;
    bool with_targets;
    size_t piece; /* samples */
    double *inputs, *targets;
} exporting;

/* Numbers from a file stay as they are, even if there are only two different ones. */
static void write_values(FILE *file, const source *from, hebb_range range, double *values,
                         size_t count)
{
    if (range.binary && from->type != &data_source)
        for (size_t k = 0; k < count; k++)
            values[k] = values[k] > 0;
    fwrite(values, sizeof *values, count, file);
}

static bool write_samples(FILE *file, const exporting *job, bool targets, hebb_error *error)
{
    const hebb_source *facts = &job->from->facts;
    size_t width = targets ? facts->outputs : facts->inputs;
    npy_write_header(file, job->plan.samples, width);
    for (uint64_t first = 0; first < job->plan.samples && !ferror(file); first += job->piece) {
        size_t count = smaller(job->piece, job->plan.samples - first);
        if (!source_draw(job->from, run_stream(&job->plan, 0), first, count, job->inputs,
                         targets ? job->targets : nullptr))
            return FAIL(error, "out of memory while drawing samples");
        write_values(file, job->from, targets ? facts->target : facts->input,
                     targets ? job->targets : job->inputs, count * width);
    }
    return true;
}

static bool write_inputs(FILE *file, const void *job, hebb_error *error)
{
    return write_samples(file, job, false, error);
}

static bool write_targets(FILE *file, const void *job, hebb_error *error)
{
    return write_samples(file, job, true, error);
}

static bool write_optimum(FILE *file, const void *context, hebb_error *)
{
    const exporting *job = context;
    const hebb_source *facts = &job->from->facts;
    const hebb_sparse *optimum = facts->optimum;
    double *row = job->inputs;
    npy_write_header(file, facts->outputs, facts->inputs);
    for (size_t i = 0; i < facts->outputs && !ferror(file); i++) {
        memset(row, 0, facts->inputs * sizeof *row);
        for (size_t k = optimum->starts[i]; k < optimum->starts[i + 1]; k++)
            row[optimum->columns[k]] = optimum->values[k];
        fwrite(row, sizeof *row, facts->inputs, file);
    }
    return true;
}

static bool check_empty(const char *folder, hebb_error *error)
{
    return folder_is_empty(folder) || REFUSE(error,
                                             "%s is not empty; choose another folder, "
                                             "or add --force to replace the samples in it",
                                             folder);
}

static bool check_disk(const exporting *job, hebb_error *error)
{
    const hebb_source *facts = &job->from->facts;
    double width = (double)(facts->inputs + (job->with_targets ? facts->outputs : 0));
    double optimum = facts->optimum ? (double)facts->outputs * (double)facts->inputs : 0;
    double needed = ((double)job->plan.samples * width + optimum) * sizeof(double);
    struct statvfs disk;
    if (statvfs(job->folder, &disk) != 0 || disk.f_blocks == 0)
        return true;
    double room = (double)disk.f_bavail * (double)disk.f_frsize;
    return needed <= room ||
           REFUSE(error, "run.samples: %" PRIu64 " samples need %.4g GB, and %s has %.4g GB free",
                  job->plan.samples, needed / 1e9, job->folder, room / 1e9);
}

/* A file that this export lacks is removed, so that different settings never stand together. */
static bool move_into_place(const char *drafts, const char *folder, hebb_error *error)
{
    const char *const names[] = {INPUTS, TARGETS, OPTIMUM};
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        path_text to = path_in(folder, names[k]);
        if (!path_exists(drafts, names[k]))
            unlink(to.text);
        else if (rename(path_in(drafts, names[k]).text, to.text) != 0)
            return FAIL(error, "cannot write %s: %s", to.text, strerror(errno));
    }
    return true;
}

static bool write_drafts(const exporting *job, const char *drafts, hebb_error *error)
{
    return make_folder(drafts, error) && check_disk(job, error) &&
           write_file(drafts, INPUTS, write_inputs, job, error) &&
           (!job->with_targets || write_file(drafts, TARGETS, write_targets, job, error)) &&
           (!job->from->facts.optimum || write_file(drafts, OPTIMUM, write_optimum, job, error));
}

static bool write_files(exporting *job, hebb_error *error)
{
    const hebb_source *facts = &job->from->facts;
    size_t chunk = source_chunk(job->from);
    job->piece = chunk * larger(1, PIECE_VALUES / (chunk * (facts->inputs + facts->outputs)));
    job->inputs = reserve(job->piece * facts->inputs, sizeof(double), error);
    job->targets = reserve(job->piece * facts->outputs, sizeof(double), error);
    path_text drafts = path_in(job->folder, ".hebbsim-samples");
    bool written = job->inputs && job->targets && write_drafts(job, drafts.text, error) &&
                   move_into_place(drafts.text, job->folder, error);
    remove_tree(drafts.text);
    free(job->inputs);
    free(job->targets);
    return written;
}

static void print_summary(const exporting *job)
{
    const hebb_source *facts = &job->from->facts;
    printf("%s/%s: %" PRIu64 " x %zu\n", job->folder, INPUTS, job->plan.samples, facts->inputs);
    if (job->with_targets)
        printf("%s/%s: %" PRIu64 " x %zu\n", job->folder, TARGETS, job->plan.samples,
               facts->outputs);
    if (facts->optimum)
        printf("%s/%s: %zu x %zu\n", job->folder, OPTIMUM, facts->outputs, facts->inputs);
}

static bool has_targets(settings_view *view)
{
    return settings_source(view->all) != &data_source || setting_get(view, "data.targets")->text ||
           setting_get(view, "data.target_columns")->text || setting_get(view, "data.labels")->text;
}

/* A settings file is written for a run, so what it says of the run alone is not worth a warning. */
static void note_unused(settings_view view, notes *warnings)
{
    if (view.asked != 0)
        notes_add(warnings, "[sweep]: these are the samples of its first combination");
    for (const hebb_parameter *row = run_section.parameters; row->name; row++) {
        char key[VALUE_TEXT_SIZE];
        snprintf(key, sizeof key, "run.%s", row->name);
        setting_get(&view, key);
    }
    settings_note_unused(view.all, warnings);
}

static bool export_samples(settings *all, const options *given, notes *warnings, hebb_error *error)
{
    const source_type *type = settings_source(all);
    settings_view view = {.all = all};
    exporting job = {.folder = given->output, .with_targets = has_targets(&view)};
    /* As for the source's default rules: a memory sees each pattern once. */
    hebb_traits traits = {.targets = job.with_targets ? HEBB_ANY : HEBB_NONE,
                          .one_pass = type == &patterns_source};
    alignas(64) char config[SOURCE_CONFIG_BYTES] = {};
    source_context context = {.notes = warnings};
    source *from = type->configure(&view, &traits, config, error)
                       ? type->open(config, &context, error)
                       : nullptr;
    job.from = from;
    bool done =
        from && run_plan_read(&view, from, &traits, &job.plan, error) && write_files(&job, error);
    if (done)
        note_unused(view, warnings);
    if (done && !given->quiet)
        print_summary(&job);
    if (from)
        type->close(from);
    if (context.cache)
        type->free_cache(context.cache);
    return done;
}

static bool check_options(const options *given, hebb_error *error)
{
    if (given->plugin_count > 0)
        return REFUSE(error, "--plugin: `samples` loads no rule; for the samples of a binary rule, "
                             "use --set grid.values=binary");
    if (given->resume)
        return REFUSE(error, "--resume: `samples` has nothing to resume; use --force");
    if (!given->output)
        return REFUSE(error, "`samples` needs a folder to write to: add -o DIR");
    return given->force || check_empty(given->output, error);
}

static bool obey(const options *given, notes *warnings, hebb_error *error)
{
    if (given->help || given->version) {
        options_describe(given);
        return true;
    }
    if (!check_options(given, error))
        return false;
    if (given->threads)
        team_set_size(given->threads);
    settings *all = settings_load(given, false, error);
    if (!all)
        return false;
    bool done = export_samples(all, given, warnings, error);
    settings_free(all);
    return done;
}

int samples_command(int argc, char **argv)
{
    options given = {};
    notes warnings = {};
    hebb_error error;
    bool done = options_parse(&given, argc, argv, &error) && obey(&given, &warnings, &error);
    print_notes(&warnings);
    notes_free(&warnings);
    options_free(&given);
    return done ? 0 : print_error(&error);
}
