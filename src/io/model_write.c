/* Writes model.json. What a model lacks is left out. */
#include "core/activation.h"
#include "io/model.h"
#include "io/output.h"
#include <jansson.h>

const char *const coding_names[] = {"as_given", "zero_one", "signs"};
const char *const scaling_names[] = {"none", "unit", "standard"};

/* Each keeps track, in `whole`, of whether jansson has dropped anything. */
static json_t *append(json_t *array, json_t *item, bool *whole)
{
    *whole &= json_array_append_new(array, item) == 0;
    return array;
}

static json_t *texts(const char *const *items, size_t count, bool *whole)
{
    json_t *array = nullptr;
    for (size_t k = 0; items && k < count; k++)
        array = append(k ? array : json_array(), json_string(items[k]), whole);
    return array;
}

static json_t *reals(const double *items, size_t count, bool *whole)
{
    json_t *array = nullptr;
    for (size_t k = 0; items && k < count; k++)
        array = append(k ? array : json_array(), json_real(items[k]), whole);
    return array;
}

static json_t *real_if_given(optional number, bool *whole)
{
    json_t *value = number.given ? json_real(number.value) : nullptr;
    *whole &= value || !number.given;
    return value;
}

static json_t *columns_json(const column_list *list, bool *whole)
{
    if (!list->numbers)
        return nullptr;
    json_t *numbers = json_array();
    for (size_t k = 0; k < list->count; k++)
        append(numbers, json_integer((json_int_t)list->numbers[k] + 1), whole);
    json_t *object = json_pack("{s:I, s:o, s:o*}", "table_width", (json_int_t)list->table_width,
                               "numbers", numbers, "names", texts(list->names, list->count, whole));
    *whole &= object != nullptr;
    return object;
}

static json_t *preparation_json(const preparation *steps, size_t columns, bool *whole)
{
    return json_pack("{s:s*, s:o*, s:o*, s:s, s:s, s:o*, s:o*, s:b}", "missing", steps->missing,
                     "missing_as", real_if_given(steps->missing_as, whole), "threshold",
                     real_if_given(steps->threshold, whole), "coding", coding_names[steps->coding],
                     "scale", scaling_names[steps->scale], "centres",
                     reals(steps->centres, columns, whole), "spreads",
                     reals(steps->spreads, columns, whole), "bias", steps->bias);
}

static json_t *memory_json(const memory_model *memory, bool *whole)
{
    if (memory->columns == 0)
        return nullptr;
    json_t *object = json_pack(
        "{s:I, s:I, s:b, s:b, s:b, s:I, s:b}", "columns", (json_int_t)memory->columns, "rows",
        (json_int_t)memory->rows, "scan_columns", memory->scan_columns, "zero_diagonal",
        memory->zero_diagonal, "zero_one_targets", memory->zero_one_targets, "steps",
        (json_int_t)memory->steps, "sequential", memory->sequential);
    *whole &= object != nullptr;
    return object;
}

static bool write_json(FILE *file, const void *context, hebb_error *error)
{
    const model *self = context;
    bool whole = true;
    json_t *root = json_pack(
        "{s:i, s:s, s:s, s:I, s:I, s:o*, s:o, s:o*, s:o*, s:s*, s:o*}", "format", MODEL_FORMAT,
        "rule", self->rule, "activation", activation_names[self->activation], "inputs",
        (json_int_t)self->inputs, "outputs", (json_int_t)self->outputs, "columns",
        columns_json(&self->columns, &whole), "prepare",
        preparation_json(&self->prepare, self->inputs - self->prepare.bias, &whole), "target_names",
        texts(self->target_names, self->outputs, &whole), "labels",
        texts(self->labels, self->outputs, &whole), "label_name", self->label_name, "memory",
        memory_json(&self->memory, &whole));
    whole = whole && root && (json_dumpf(root, file, JSON_INDENT(2)) == 0 || ferror(file));
    fputc('\n', file);
    json_decref(root);
    return whole || FAIL(error, "model.json could not be put together: out of memory");
}

bool model_write(const char *folder, const model *self, hebb_error *error)
{
    return write_file(folder, MODEL_NAME, write_json, self, error);
}
