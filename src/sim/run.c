/* The [run] section: its table, its automatic values and its checkpoints. */
#include "sim/run.h"

#include "core/memory.h"
#include "sim/source.h"
#include <string.h>

constexpr size_t USUAL_SAMPLES = 100000;
constexpr size_t USUAL_TRIALS = 8;
constexpr size_t FIRST_CHECKPOINT = 10;

constexpr double MAX_SAMPLES = 1e12;

static const hebb_parameter RUN_PARAMETERS[] = {
    {"plugins", HEBB_TEXT, .help = "the rules to compare, by name; the default suits the source"},
    {"samples", HEBB_COUNT, "auto", 1, MAX_SAMPLES,
     .help = "in each trial; auto is 100000, or epochs x rows for files and patterns"},
    {"trials", HEBB_COUNT, "auto", 1, 1e6,
     .help = "independent repeats; auto is 8, or 1 on a file where all would be the same"},
    {"seed", HEBB_COUNT, "1", 0, 1e15, .help = "fixes every random number"},
    {"rng", HEBB_TEXT, "taus2", .help = "any generator that GSL lists by name, such as mt19937"},
    {"checkpoints", HEBB_COUNT, "30", 1, 1e6, .help = "how many times the networks are measured"},
    {"spacing", HEBB_CHOICE, "log", .words = "log, linear", .help = "of the checkpoints"},
    {"test_samples", HEBB_COUNT, "1000", 0, 1e9,
     .help = "new in each trial, for the grid and [gaussian]; 0 for none"},
    {"target", HEBB_NUMBER, "0.1", 0, 1, .above = true,
     .help = "the fraction of the starting error that counts as reached"},
    {"update_variance", HEBB_BOOLEAN, "false",
     .help = "also measure the terms of van Dam's equation 4"},
    {"initial_weights", HEBB_PATH, .help = "a .npy or CSV matrix, outputs by inputs"},
    {"save_weights", HEBB_CHOICE, "best", .words = "best, all, none",
     .help = "which series of each rule get a folder of weights"},
    {"outputs", HEBB_COUNT, "1", 1, MAX_UNITS,
     .help = "units of a rule that uses no targets, on [data] without targets"},
    {},
};

const section run_section = {"run", RUN_PARAMETERS};

void run_checkpoints(const run_plan *plan, uint64_t *samples)
{
    size_t count = plan->checkpoints;
    double last = (double)plan->samples;
    double first = plan->samples >= FIRST_CHECKPOINT + count ? FIRST_CHECKPOINT : 1;
    for (size_t k = 0; k + 1 < count; k++) {
        double share = (double)k / (double)(count - 1);
        double ideal = plan->linear_spacing ? first + share * (last - first)
                                            : first * pow(last / first, share);
        /* Past the one before, and leaving room for those after. */
        uint64_t least = k > 0 ? samples[k - 1] + 1 : 1, most = plan->samples - (count - 1 - k);
        samples[k] = smaller(larger((uint64_t)llround(ideal), least), most);
    }
    samples[count - 1] = plan->samples;
}

bool run_seeding(settings_view *view, stream *seeding, hebb_error *error)
{
    const setting *name = setting_get(view, "run.rng");
    seeding->type = generator_named(name->text);
    seeding->seed = (uint64_t)setting_number(view, "run.seed");
    seeding->trial = 0;
    if (seeding->type)
        return true;

    suggestion best = {.typed = name->text};
    for (const gsl_rng_type **type = gsl_rng_types_setup(); *type; type++)
        suggestion_offer(&best, (*type)->name);
    error_set(error, HEBB_MISTAKE, "GSL has no generator '%s'; did you mean '%s'?", name->text,
              best.nearest);
    return setting_blame(name, error);
}

static double automatic_samples(const source *from, const hebb_traits *traits)
{
    uint64_t rows = from->facts.rows;
    if (rows == 0)
        return USUAL_SAMPLES;
    uint64_t enough = traits->one_pass ? 1 : pieces(USUAL_SAMPLES, rows);
    return (double)rows * (double)(from->epochs ? from->epochs : enough);
}

/* Trials on a file differ only in the order of its rows, and in where the weights start. */
static bool trials_all_alike(const source *from, const hebb_traits *traits, uint64_t samples)
{
    if (!from->fixed_rows || from->facts.patterns)
        return false;
    bool whole_passes = samples % from->facts.rows == 0;
    return (traits->any_order && whole_passes) ||
           (from->fixed_order && traits->start != HEBB_START_RANDOM);
}

bool run_plan_read(settings_view *view, const source *from, const hebb_traits *traits,
                   run_plan *plan, hebb_error *error)
{
    stream seeding;
    if (!run_seeding(view, &seeding, error))
        return false;
    double samples = setting_number(view, "run.samples"),
           trials = setting_number(view, "run.trials");
    if (isnan(samples))
        samples = automatic_samples(from, traits);
    if (samples > MAX_SAMPLES)
        return REFUSE(error, "%.0f samples are past the limit of 10^12; ask for fewer epochs",
                      samples);
    if (isnan(trials))
        trials = trials_all_alike(from, traits, (uint64_t)samples) ? 1 : USUAL_TRIALS;

    memset(plan, 0, sizeof *plan);
    plan->rng = seeding.type;
    plan->seed = seeding.seed;
    plan->samples = (uint64_t)samples;
    plan->trials = (size_t)trials;
    plan->checkpoints = (size_t)fmin(setting_number(view, "run.checkpoints"), samples);
    plan->linear_spacing = setting_number(view, "run.spacing") == 1;
    return true;
}
