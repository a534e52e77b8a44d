/* The tables of [patterns] and [recall], and all that can be checked without reading a file. */
#include "sim/patterns/config.h"
#include "sim/source.h"

static_assert(sizeof(patterns_config) <= SOURCE_CONFIG_BYTES, "the config must fit");

static const hebb_parameter PATTERNS_PARAMETERS[] = {
    {"file", HEBB_PATH,
     .help = "pictures in # and . with a blank line between them, PBM, or rows of 0/1 or -1/1"},
    {"random", HEBB_COUNT, nullptr, 1, MAX_PATTERNS,
     .help = "in place of a file, this many random patterns, new in each trial"},
    {"shape", HEBB_SHAPE, .help = "columns x rows of random patterns, or of rows of numbers"},
    {"scan", HEBB_CHOICE, "rows", .words = "rows, columns",
     .help = "the order in which a picture's pixels become a vector"},
    {"zero_diagonal", HEBB_BOOLEAN, "false", .help = "take away each unit's weight from itself"},
    {"epochs", HEBB_COUNT, "auto", 1, 1e12,
     .help = "passes over the patterns; auto is 1 for one-pass rules, else 100000 samples' worth"},
    {},
};

static const hebb_parameter RECALL_PARAMETERS[] = {
    {"hide", HEBB_NUMBER, "0", 0, 1,
     .help = "the fraction of rows, from the bottom, set to white; rounded to whole rows"},
    {"flip", HEBB_COUNT, "0", 0, MAX_PATTERN_PIXELS,
     .help = "how many distinct pixels are then inverted, at random"},
    {"steps", HEBB_COUNT, "1", 1, MAX_RECALL_STEPS,
     .help = "above 1, the output is fed back until it settles, for at most this many steps"},
    {"order", HEBB_CHOICE, "parallel", .words = "parallel, sequential",
     .help = "a step updates all units at once, or each in turn in the order of the scan"},
    {"probes", HEBB_COUNT, "1000", 1, 1e9,
     .help = "in each trial and checkpoint, spread evenly over the patterns stored so far"},
    {},
};

const section patterns_section = {"patterns", PATTERNS_PARAMETERS};
const section recall_section = {"recall", RECALL_PARAMETERS};

static int white_for(hebb_signal wanted)
{
    return wanted == HEBB_ZERO_ONE || wanted == HEBB_BINARY ? 0 : -1;
}

static bool choose_patterns(settings_view *view, patterns_config *into, hebb_error *error)
{
    const setting *file = setting_get(view, "patterns.file");
    const setting *random = setting_get(view, "patterns.random");
    const setting *shape = setting_get(view, "patterns.shape");
    if (!file->text && !random->text)
        return REFUSE(error, "there are no patterns to store; set patterns.file, or "
                             "patterns.random and patterns.shape");
    if (random->text && (file->text || !shape->text)) {
        error_set(error, HEBB_MISTAKE, "%s",
                  file->text ? "patterns.file is set too; keep one of the two"
                             : "random patterns need a size; set patterns.shape, such as 25x20");
        return setting_blame(random, error);
    }
    into->file = file->text ? file : nullptr;
    into->random = random->text ? (size_t)random->number : 0;
    if (shape->text)
        into->scan.shape = (picture_shape){(size_t)shape->number, (size_t)shape->rows};
    if (!pattern_limits_check(0, into->scan.shape, error))
        return setting_blame(shape, error);
    return pattern_limits_check(into->random, into->scan.shape, error) ||
           setting_blame(random, error);
}

static void read_recall(settings_view *view, patterns_config *into)
{
    into->hide = setting_get(view, "recall.hide");
    into->flip = setting_get(view, "recall.flip");
    into->probes = (size_t)setting_number(view, "recall.probes");
    into->run.steps = (size_t)setting_number(view, "recall.steps");
    into->run.sequential = setting_number(view, "recall.order") == 1;
}

bool patterns_configure(settings_view *view, const hebb_traits *traits, void *config,
                        hebb_error *error)
{
    patterns_config *into = config;
    if (!choose_patterns(view, into, error))
        return false;
    into->scan.by_columns = setting_number(view, "patterns.scan") == 1;
    into->zero_diagonal = setting_number(view, "patterns.zero_diagonal") != 0;
    if (isnan(setting_number(view, "run.samples"))) {
        double epochs = setting_number(view, "patterns.epochs");
        into->epochs = isnan(epochs) ? 0 : (uint64_t)epochs;
    }
    into->white_input = white_for(traits->inputs);
    into->white_target = white_for(traits->targets);
    if (traits->targets != HEBB_NONE)
        read_recall(view, into);
    return true;
}
