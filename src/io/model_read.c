/* Reads model.json, and trusts none of it. */
#include "core/activation.h"
#include "core/memory.h"
#include "io/model.h"
#include "io/path.h"
#include "io/table.h"
#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

constexpr int MAX_MODEL_BYTES = 256 << 20;
constexpr size_t MAX_SIZE = 1 << 20; /* of the inputs and outputs */
constexpr size_t MAX_ARRAYS = 6;

/* Strings stay in the JSON tree. */
typedef struct {
    model public;
    json_t *root;
    void *arrays[MAX_ARRAYS];
    size_t array_count;
} stored_model;

static bool read_choice(const char *key, const char *word, const char *const *names, int last,
                        int *choice, hebb_error *error)
{
    for (*choice = 0; *choice <= last; ++*choice)
        if (strcmp(word, names[*choice]) == 0)
            return true;
    return REFUSE(error, "%s: '%s' is not known", key, excerpt_of(word, strlen(word)).text);
}

static bool read_size(const char *key, json_int_t value, json_int_t most, size_t *size,
                      hebb_error *error)
{
    *size = (size_t)value;
    return (value >= 1 && value <= most) ||
           REFUSE(error, "%s: %lld is not from 1 to %lld", key, (long long)value, (long long)most);
}

/* Room for a list that must have `count` items of one type. Integers pass as reals. */
static void *start_array(stored_model *self, const char *key, const json_t *list, size_t count,
                         json_type type, hebb_error *error)
{
    bool fits = json_is_array(list) && json_array_size(list) == count;
    for (size_t k = 0; fits && k < count; k++) {
        const json_t *item = json_array_get(list, k);
        fits = type == JSON_REAL ? json_is_number(item) : json_typeof(item) == type;
    }
    if (!fits) {
        error_set(error, HEBB_MISTAKE, "%s: needs a list of %zu %s", key, count,
                  type == JSON_STRING ? "strings" : "numbers");
        return nullptr;
    }
    return self->arrays[self->array_count++] = reserve(count, sizeof(double), error);
}

static bool read_texts(stored_model *self, const char *key, const json_t *list, size_t count,
                       const char *const **into, hebb_error *error)
{
    if (!list)
        return true;
    const char **items = start_array(self, key, list, count, JSON_STRING, error);
    for (size_t k = 0; items && k < count; k++)
        items[k] = json_string_value(json_array_get(list, k));
    return (*into = items) != nullptr;
}

static bool read_reals(stored_model *self, const char *key, const json_t *list, size_t count,
                       const double **into, hebb_error *error)
{
    double *items = start_array(self, key, list, count, JSON_REAL, error);
    for (size_t k = 0; items && k < count; k++)
        items[k] = json_number_value(json_array_get(list, k));
    return (*into = items) != nullptr;
}

static bool read_preparation(stored_model *self, json_t *object, hebb_error *error)
{
    preparation *steps = &self->public.prepare;
    const char *coding_name = nullptr, *scale_name = nullptr;
    json_t *centres = nullptr, *spreads = nullptr;
    int bias = 0, coded = 0, scaled = 0;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, 0, "{s?s, s?F, s?F, s:s, s:s, s?o, s?o, s:b !}", "missing",
                       &steps->missing, "missing_as", &steps->missing_as.value, "threshold",
                       &steps->threshold.value, "coding", &coding_name, "scale", &scale_name,
                       "centres", &centres, "spreads", &spreads, "bias", &bias) != 0)
        return REFUSE(error, "prepare: %s", fault.text);
    if (!read_choice("coding", coding_name, coding_names, CODING_SIGNS, &coded, error) ||
        !read_choice("scale", scale_name, scaling_names, SCALE_STANDARD, &scaled, error))
        return false;
    steps->missing_as.given = json_object_get(object, "missing_as") != nullptr;
    steps->threshold.given = json_object_get(object, "threshold") != nullptr;
    steps->coding = (coding)coded;
    steps->scale = (scaling)scaled;
    steps->bias = bias;
    size_t count = self->public.inputs - steps->bias;
    if (count == 0)
        return REFUSE(error, "inputs: there is none but the bias");
    if (steps->scale != SCALE_STANDARD)
        return true;
    if (!read_reals(self, "centres", centres, count, &steps->centres, error) ||
        !read_reals(self, "spreads", spreads, count, &steps->spreads, error))
        return false;
    for (size_t k = 0; k < count; k++)
        if (!(steps->spreads[k] > 0))
            return REFUSE(error, "spreads: each must be above 0");
    return true;
}

static bool read_columns(stored_model *self, json_t *object, hebb_error *error)
{
    column_list *list = &self->public.columns;
    list->count = self->public.inputs - self->public.prepare.bias;
    if (!object)
        return true;
    json_int_t width = 0;
    json_t *places = nullptr, *names = nullptr;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, 0, "{s:I, s:o, s?o !}", "table_width", &width, "numbers",
                       &places, "names", &names) != 0)
        return REFUSE(error, "columns: %s", fault.text);
    size_t *numbers = start_array(self, "numbers", places, list->count, JSON_INTEGER, error);
    if (!numbers || !read_size("table_width", width, MAX_TABLE_COLUMNS, &list->table_width, error))
        return false;
    for (size_t k = 0; k < list->count; k++) {
        if (!read_size("numbers", json_integer_value(json_array_get(places, k)), width, &numbers[k],
                       error))
            return false;
        numbers[k]--;
    }
    list->numbers = numbers;
    return read_texts(self, "names", names, list->count, &list->names, error);
}

static bool read_memory(model *self, json_t *object, hebb_error *error)
{
    if (!object)
        return true;
    json_int_t columns = 0, rows = 0, steps = 0;
    int scan = 0, zero = 0, zero_one = 0, sequential = 0;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, 0, "{s:I, s:I, s:b, s:b, s:b, s:I, s:b !}", "columns",
                       &columns, "rows", &rows, "scan_columns", &scan, "zero_diagonal", &zero,
                       "zero_one_targets", &zero_one, "steps", &steps, "sequential",
                       &sequential) != 0)
        return REFUSE(error, "memory: %s", fault.text);
    memory_model *memory = &self->memory;
    *memory = (memory_model){.scan_columns = scan,
                             .zero_diagonal = zero,
                             .zero_one_targets = zero_one,
                             .sequential = sequential};
    if (!read_size("columns", columns, MAX_SIZE, &memory->columns, error) ||
        !read_size("rows", rows, MAX_SIZE, &memory->rows, error) ||
        !read_size("steps", steps, INT32_MAX, &memory->steps, error))
        return false;
    return (memory->columns * memory->rows == self->inputs && self->inputs == self->outputs) ||
           REFUSE(error, "memory: the picture does not match the inputs and outputs");
}

static bool read_fields(stored_model *self, hebb_error *error)
{
    model *into = &self->public;
    json_int_t format = json_integer_value(json_object_get(self->root, "format"));
    if (format != MODEL_FORMAT)
        return REFUSE(error, "format: this version reads format %d, not %lld", MODEL_FORMAT,
                      (long long)format);
    const char *activation = nullptr;
    json_int_t inputs = 0, outputs = 0;
    json_t *columns = nullptr, *steps = nullptr, *targets = nullptr, *labels = nullptr,
           *memory = nullptr;
    json_error_t fault;
    if (json_unpack_ex(self->root, &fault, 0, "{s:s, s:s, s:I, s:I, s?o, s:o, s?o, s?o, s?s, s?o}",
                       "rule", &into->rule, "activation", &activation, "inputs", &inputs, "outputs",
                       &outputs, "columns", &columns, "prepare", &steps, "target_names", &targets,
                       "labels", &labels, "label_name", &into->label_name, "memory", &memory) != 0)
        return REFUSE(error, "%s", fault.text);
    int chosen = 0;
    if (!read_choice("activation", activation, activation_names, HEBB_NOISY_OR, &chosen, error))
        return false;
    into->activation = (hebb_activation)chosen;
    return read_size("inputs", inputs, MAX_SIZE, &into->inputs, error) &&
           read_size("outputs", outputs, MAX_SIZE, &into->outputs, error) &&
           read_preparation(self, steps, error) && read_columns(self, columns, error) &&
           read_texts(self, "target_names", targets, into->outputs, &into->target_names, error) &&
           read_texts(self, "labels", labels, into->outputs, &into->labels, error) &&
           read_memory(into, memory, error);
}

static bool load(stored_model *self, const char *path, hebb_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return REFUSE(error,
                      "%s: %s; a model is a rule's folder in a run's results, as in DIR/delta",
                      path, strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_MODEL_BYTES)
        return REFUSE(error, "%s: a model must be a file of at most %d MiB", path,
                      MAX_MODEL_BYTES >> 20);
    json_error_t fault;
    if (!(self->root = json_load_file(path, JSON_REJECT_DUPLICATES, &fault)))
        return REFUSE(error, "%s:%d: %s", path, fault.line < 1 ? 1 : fault.line, fault.text);
    return read_fields(self, error) || LOCATE(error, "%s", path);
}

model *model_read(const char *folder, hebb_error *error)
{
    stored_model *self = allocate(1, sizeof *self, error);
    if (self && !load(self, path_in(folder, MODEL_NAME).text, error)) {
        model_free(&self->public);
        return nullptr;
    }
    return (model *)self;
}

void model_free(model *self)
{
    stored_model *stored = (stored_model *)self;
    if (!stored)
        return;
    for (size_t k = 0; k < stored->array_count; k++)
        free(stored->arrays[k]);
    json_decref(stored->root);
    free(stored);
}
