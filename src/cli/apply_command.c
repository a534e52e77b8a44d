/* `hebbsim apply MODEL_DIR INPUTS [-o FILE]`: runs a saved model on new rows. */
#include "cli/apply_memory.h"
#include "cli/commands.h"
#include "core/memory.h"
#include "io/columns.h"
#include "io/matrix_file.h"
#include "io/output.h"
#include "io/prediction_file.h"
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define USAGE "hebbsim apply MODEL_DIR INPUTS [-o FILE]"

typedef struct {
    const char *folder, *inputs, *output;
    bool help;
} request;

static bool parse_request(request *self, int argc, char **argv, hebb_error *error)
{
    static const struct option known[] = {
        {"output", required_argument, nullptr, 'o'}, {"help", no_argument, nullptr, 'h'}, {}};
    optind = opterr = 0;
    for (int letter = 0; (letter = getopt_long(argc, argv, ":o:h", known, nullptr)) != -1;) {
        if (letter == ':' || letter == '?')
            return REFUSE(error, "%s: %s; the form is " USAGE, argv[optind - 1],
                          letter == ':' ? "needs a file name" : "unknown option");
        self->output = letter == 'o' ? optarg : self->output;
        self->help |= letter == 'h';
    }
    if (argc - optind != 2)
        return self->help || REFUSE(error, "name a model and a file of inputs: " USAGE);
    self->folder = argv[optind];
    self->inputs = strcmp(argv[optind + 1], "-") == 0 ? "/dev/stdin" : argv[optind + 1];
    return true;
}

static bool check_rows(const prediction_file *predictions, const table *from,
                       const column_list *columns, hebb_error *error)
{
    const table_rows *read = predictions->inputs;
    uint32_t *chosen = reserve(read->rows, sizeof *chosen, error);
    if (!chosen)
        return false;
    size_t count = predictable_rows(predictions, 0, read->rows, chosen);
    if (count < read->rows)
        notes_add(from->notes, "%s: %zu of %zu rows have missing values, and get no prediction",
                  from->path, read->rows - count, read->rows);
    table_view view = {hebb_view(read->values, read->rows, read->columns, read->columns), read,
                       from->path, columns->numbers};
    bool done = prepare_check(&predictions->saved->prepare, &view, chosen, count, error);
    free(chosen);
    return done;
}

/* An array is read where it lies, and the system signals if it is cut short meanwhile. */
static void on_lost_page(int)
{
    static const char message[] = "hebbsim: the file of inputs shrank while it was being read\n";
    [[maybe_unused]] ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(HEBB_FAILURE);
}

static bool apply_to_table(const request *asked, const model *saved, const double *weights,
                           hebb_error *error)
{
    const char *ending = asked->output ? path_ending(asked->output) : ".csv";
    bool as_array = strcasecmp(ending, ".npy") == 0;
    if (!as_array && strcasecmp(ending, ".csv") != 0)
        return REFUSE(error, "-o %s: the name must end in .csv or .npy", asked->output);
    signal(SIGBUS, on_lost_page);
    table from;
    notes said = {};
    column_list columns = {};
    table_rows read = {};
    prediction_file predictions = {saved, weights, &read, as_array};
    bool done =
        table_open(&from, asked->inputs, HEADER_AUTO, saved->prepare.missing, &said, error) &&
        columns_match(&from, &saved->columns, &columns, error) &&
        table_read(&from, &(table_request){columns.numbers, columns.count, .brief = true}, &read,
                   error) &&
        check_rows(&predictions, &from, &columns, error);
    print_notes(&said);
    done = done && write_file_or_stdout(asked->output, prediction_file_write, &predictions, error);
    table_rows_free(&read);
    columns_free(&columns);
    table_close(&from);
    notes_free(&said);
    return done;
}

static bool apply(const request *asked, hebb_error *error)
{
    path_text weights_path = path_in(asked->folder, WEIGHTS_NAME);
    if (asked->output && (is_same_file(asked->output, asked->inputs) ||
                          is_same_file(asked->output, weights_path.text)))
        return REFUSE(error,
                      "-o %s: that would overwrite the inputs or the model; name another file",
                      asked->output);
    model *saved = model_read(asked->folder, error);
    double *weights =
        saved ? matrix_file_read(weights_path.text, saved->outputs, saved->inputs, error) : nullptr;
    bool done = weights && (saved->memory.columns > 0
                                ? apply_memory(saved, weights, asked->inputs, asked->output, error)
                                : apply_to_table(asked, saved, weights, error));
    free(weights);
    model_free(saved);
    return done;
}

int apply_command(int argc, char **argv)
{
    hebb_error error;
    request asked = {};
    if (!parse_request(&asked, argc, argv, &error))
        return print_error(&error);
    if (asked.help) {
        puts(
            "Usage: " USAGE "\n\n"
            "Runs a saved model, such as DIR/delta, on each row of INPUTS. Writes CSV to standard\n"
            "output, or to FILE as .csv or .npy.");
        return 0;
    }
    return apply(&asked, &error) ? 0 : print_error(&error);
}
