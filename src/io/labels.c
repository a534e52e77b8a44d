/* Numbers the classes as they are met. A JSON object serves as the hash table. */
#include "io/labels.h"
#include "core/memory.h"
#include "core/parameter.h"
#include "io/decimal.h"
#include <jansson.h>
#include <math.h>
#include <string.h>

/* Codes such as 007, and serial numbers too long for a double, are names. */
static bool is_quantity(const char *text, char mark, double *value)
{
    const char *end = text + strlen(text);
    return decimal_read(text, end, mark, value) == end && fabs(*value) < 1e15 &&
           !(text[0] == '0' && text[1] >= '0' && text[1] <= '9');
}

static bool remember(label_set *self, const char *spelling, size_t number, hebb_error *error)
{
    if (!self->spellings)
        self->spellings = json_object();
    if (json_object_set_new(self->spellings, spelling, json_integer((json_int_t)number)) != 0)
        return FAIL(error, "out of memory");
    return true;
}

static bool add_class(label_set *self, const char *name, hebb_error *error)
{
    if (self->count == MAX_LABELS)
        return REFUSE(error,
                      "there are more than %d different labels; "
                      "for a column of measurements, use data.target_columns",
                      MAX_LABELS);
    if (!self->names && !(self->names = allocate(MAX_LABELS, sizeof(char *), error)))
        return false;
    if (!(self->names[self->count] = format_text(error, "%s", name)))
        return false;
    return remember(self, name, self->count++, error);
}

static bool add_spelling(label_set *self, const char *text, char mark, hebb_error *error)
{
    if (!is_utf8(text))
        return REFUSE(error, "the label '%s' is not UTF-8; save the file as UTF-8",
                      excerpt_of(text, strlen(text)).text);
    double value = 0;
    char digits[VALUE_TEXT_SIZE];
    const char *name = text;
    if (is_quantity(text, mark, &value)) {
        parameter_format(&(hebb_parameter){.kind = HEBB_NUMBER}, value + 0.0,
                         digits); /* -0 becomes 0 */
        name = digits;
    }
    if (!json_object_get(self->spellings, name) && !add_class(self, name, error))
        return false;
    json_int_t number = json_integer_value(json_object_get(self->spellings, name));
    return remember(self, text, (size_t)number, error);
}

bool labels_find(label_set *self, cell label, char mark, double *number, hebb_error *error)
{
    char text[MAX_LABEL_BYTES + 1];
    if (label.length > MAX_LABEL_BYTES)
        return REFUSE(error, "the label is longer than the limit of %d bytes", MAX_LABEL_BYTES);
    if (memchr(label.text, '\0', label.length))
        return REFUSE(error, "the label holds a NUL byte; save the file as UTF-8");
    memcpy(text, label.text, label.length);
    text[label.length] = '\0';
    const json_t *known = json_object_get(self->spellings, text);
    if (!known && !add_spelling(self, text, mark, error))
        return false;
    *number = (double)json_integer_value(known ? known : json_object_get(self->spellings, text));
    return true;
}

static int compare_names(const void *first, const void *second)
{
    const char *a = *(char *const *)first, *b = *(char *const *)second;
    double x = 0, y = 0;
    bool a_number = is_quantity(a, '.', &x), b_number = is_quantity(b, '.', &y);
    if (a_number && b_number)
        return (x > y) - (x < y);
    return a_number != b_number ? b_number - a_number : strcmp(a, b);
}

void labels_sort(label_set *self, size_t renumbered[MAX_LABELS])
{
    if (self->count > 0)
        qsort(self->names, self->count, sizeof *self->names, compare_names);
    for (size_t k = 0; k < self->count; k++)
        renumbered[json_integer_value(json_object_get(self->spellings, self->names[k]))] = k;
}

void labels_free(label_set *self)
{
    for (size_t k = 0; k < self->count; k++)
        free(self->names[k]);
    free(self->names);
    json_decref(self->spellings);
}
