/* The [data] section: its table, and the checks that need no file. */
#include "io/cells.h"
#include "sim/data/data.h"
#include <string.h>

static const hebb_parameter DATA_PARAMETERS[] = {
    {"inputs", HEBB_PATH, .help = "a .npy or delimited text file, with a row for each sample"},
    {"targets", HEBB_PATH, .help = "the file of targets or labels, if it is not the same"},
    {"input_columns", HEBB_TEXT,
     .help = "names, numbers from 1 and ranges such as 2-7; by default all not otherwise used"},
    {"target_columns", HEBB_TEXT, .help = "the same for the targets"},
    {"labels", HEBB_TEXT, .help = "a class column, which becomes one output for each class"},
    {"header", HEBB_CHOICE, "auto", .words = "auto, true, false",
     .help = "whether text files name their columns"},
    {"missing", HEBB_TEXT, .help = "a marker such as -200 or ?; rows that have it are dropped"},
    {"missing_as", HEBB_NUMBER, nullptr, -MAX_MAGNITUDE, MAX_MAGNITUDE,
     .help = "a value for missing cells, which keeps their rows"},
    {"threshold", HEBB_NUMBER, .help = "makes every value 1 at or above it, and 0 below"},
    {"bias", HEBB_BOOLEAN, "false", .help = "appends a constant 1 as the last input"},
    {"scale", HEBB_CHOICE, "none", .words = "none, unit, standard",
     .help = "each row to length 1, or each input column to mean 0 and variance 1"},
    {"shuffle", HEBB_BOOLEAN, "true", .help = "a new order of the rows in each epoch and trial"},
    {"epochs", HEBB_COUNT, "auto", 1, 1e12,
     .help = "passes over the rows; auto is 1 for one-pass rules, else enough for 100000 samples"},
    {"holdout", HEBB_NUMBER, "0", 0, 1, .below = true,
     .help = "the fraction of rows kept for testing, the same in every trial"},
    {"split", HEBB_CHOICE, "random", .words = "random, last",
     .help = "which rows are held out; last suits logs, whose neighbouring rows are alike"},
    {"test_inputs", HEBB_PATH, .help = "a file of test rows, in place of a holdout"},
    {"test_targets", HEBB_PATH, .help = "their targets or labels, if not in the same file"},
    {},
};

const section data_section = {"data", DATA_PARAMETERS};

static_assert(sizeof(data_config) <= SOURCE_CONFIG_BYTES, "the configuration must fit");

static bool refuse(settings_view *view, const char *key, const char *why, hebb_error *error)
{
    error_set(error, HEBB_MISTAKE, "%s", why);
    return setting_blame(setting_get(view, key), error);
}

static bool names_targets(const data_files *files)
{
    return files->targets || files->target_columns || files->labels || files->rest_are_targets;
}

static bool check_marker(settings_view *view, const char *marker, hebb_error *error)
{
    if (strchr(marker, ',') && isnan(marker_value(marker)))
        return refuse(view, "data.missing", "give one marker, not a list", error);
    return is_utf8(marker) || refuse(view, "data.missing",
                                     "the marker is not UTF-8; save the settings as UTF-8", error);
}

static bool read_files(settings_view *view, const hebb_traits *traits, data_files *files,
                       hebb_error *error)
{
    files->inputs = setting_get(view, "data.inputs")->text;
    files->targets = setting_get(view, "data.targets")->text;
    files->test_inputs = setting_get(view, "data.test_inputs")->text;
    files->test_targets = setting_get(view, "data.test_targets")->text;
    files->input_columns = setting_get(view, "data.input_columns")->text;
    files->target_columns = setting_get(view, "data.target_columns")->text;
    files->labels = setting_get(view, "data.labels")->text;
    files->missing = setting_get(view, "data.missing")->text;
    double header = setting_number(view, "data.header");
    files->header = header > 0 ? (header_choice)header : HEADER_AUTO;
    bool supervised = traits->targets != HEBB_NONE;
    files->rest_are_targets = supervised && files->input_columns && !names_targets(files);

    if (!files->inputs)
        return refuse(view, "data.inputs", "name the file that holds the samples", error);
    if (files->labels && files->target_columns)
        return refuse(view, "data.labels", "give this or data.target_columns, not both", error);
    if (supervised && !names_targets(files))
        return refuse(view, "data.target_columns",
                      RULE_NEEDS " targets; name their columns here, or set data.labels or "
                                 "data.targets",
                      error);
    if (files->test_targets && !files->test_inputs)
        return refuse(view, "data.test_targets", "this needs data.test_inputs too", error);
    if (files->test_inputs && !files->test_targets && files->targets &&
        strcmp(files->targets, files->inputs) != 0)
        return refuse(view, "data.test_inputs",
                      "the targets have a file of their own, so set data.test_targets too", error);
    return !files->missing || check_marker(view, files->missing, error);
}

static void read_steps(settings_view *view, hebb_signal signal, preparation *steps)
{
    double filler = setting_number(view, "data.missing_as");
    double threshold = setting_number(view, "data.threshold");
    steps->missing_as.given = !isnan(filler);
    steps->missing_as.value = isnan(filler) ? 0 : filler;
    steps->threshold.given = !isnan(threshold);
    steps->threshold.value = isnan(threshold) ? 0 : threshold;
    steps->coding = signal == HEBB_BINARY && isnan(threshold) ? CODING_ZERO_ONE : CODING_AS_GIVEN;
}

static bool read_split(settings_view *view, data_config *config, hebb_error *error)
{
    config->holdout = setting_number(view, "data.holdout");
    if (config->holdout == 0)
        return true;
    if (config->files.test_inputs)
        return refuse(view, "data.holdout", "give this or data.test_inputs, not both", error);
    config->split_last = setting_number(view, "data.split") == 1;
    return config->split_last || run_seeding(view, &config->seeding, error);
}

bool data_configure(settings_view *view, const hebb_traits *traits, void *bytes, hebb_error *error)
{
    data_config *config = bytes;
    if (!read_files(view, traits, &config->files, error))
        return false;
    read_steps(view, traits->inputs, &config->inputs);
    config->inputs.missing = config->files.missing;
    config->inputs.bias = setting_number(view, "data.bias") != 0;
    /* Scaled values would not be binary. */
    if (traits->inputs != HEBB_BINARY)
        config->inputs.scale = (scaling)setting_number(view, "data.scale");
    if (!names_targets(&config->files))
        config->outputs = (size_t)setting_number(view, "run.outputs");
    else if (!config->files.labels)
        read_steps(view, traits->targets, &config->targets);
    config->supervised = traits->targets != HEBB_NONE;
    config->shuffle = setting_number(view, "data.shuffle") != 0;
    if (isnan(setting_number(view, "run.samples"))) {
        double epochs = setting_number(view, "data.epochs");
        config->epochs = isnan(epochs) ? 0 : (uint64_t)epochs;
    }
    return read_split(view, config, error);
}
